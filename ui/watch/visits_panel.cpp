#include "ui/watch/visits_panel.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/watch/csv_export.h"
#include "ui/watch/questions.h"

#include <QComboBox>
#include <QPainter>
#include <QPushButton>

namespace mien {
namespace {

class VisitDelegate : public RowDelegate {
protected:
    QString noteOf(const QModelIndex& index) const override { return index.data(VisitsModel::noteRole).toString(); }
    int extraHeight(const QStyleOptionViewItem& option) const override { return option.fontMetrics.height(); }

    void paintExtra(QPainter& painter, const QRect& place, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const override {
        constexpr double shortest = 0.04;
        const QString camera = index.data(VisitsModel::cameraRole).toString();
        const int indent = camera.isEmpty() ? 0 : place.width() * 2 / 5;
        const QPointF span = index.data(VisitsModel::spanRole).toPointF();
        const double from = std::min(span.x(), 1 - shortest);
        paintBar(painter,
                 QRectF(place.left() + indent, place.top() + extraHeight(option) / 2.0 - 3, place.width() - indent, 6),
                 from, std::max(span.y(), from + shortest), option);
        painter.setOpacity(0.75);
        painter.drawText(place, Qt::TextSingleLine,
                         option.fontMetrics.elidedText(camera, Qt::ElideRight, indent - margin));
    }
};

QToolButton* wideButton(QAction* action) {
    QToolButton* button = toolButton(action);
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return button;
}

} // namespace

VisitsPanel::VisitsPanel(Feed& feed, GalleryService& gallery, ViewSettings& settings, VisitsModel& visits,
                         Corrections& corrections, QAction* undo, QAction* attendance, QAction* keeping)
    : feed_(feed), gallery_(gallery), visits_(visits), which_(new QComboBox),
      list_(new RowList(&visits, new VisitDelegate, tr("Visits"))),
      actions_(new VisitActions(
          corrections, gallery, [this] { return selected(); }, "Visit", this)),
      export_(new QPushButton(tr("E&xport CSV…"))), status_(hintLabel()) {
    list_->setPlaceholder(tr("Who comes into view, and when, is listed here."), "visits");
    which_->setAccessibleName(tr("Visits of"));
    which_->addItems({tr("Of what is playing"), tr("Of cameras and streams")});
    connect(which_, &QComboBox::activated, &visits, [&visits](int item) { visits.setShowsCameras(item == 1); });
    connect(list_, &QListView::activated, this, [this](const QModelIndex& index) {
        if (!visits_.showsCameras())
            feed_.seek(visits_.at(index).arrived);
    });

    QLabel* paused = plainLabel(tr("While the Names layer is off, only saved cameras and videos list visits."));
    const auto showPaused = [paused, &settings] { paused->setHidden(settings.layers().names); };
    connect(&settings, &ViewSettings::changed, this, showPaused);
    auto* open = new QPushButton(tr("&Attendance…"));
    connect(open, &QPushButton::clicked, attendance, &QAction::trigger);
    export_->setObjectName("exportVisits");
    connect(export_, &QPushButton::clicked, this, &VisitsPanel::askToExport);
    QLayout* buttons = createRow({open, export_});
    auto* questions = new VisitQuestions(gallery, settings, visits, corrections);
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, questions,
            [this, questions] { questions->prefer(selected()); });
    createColumn(
        {paused, questions, which_, {list_, 1}, status_, createCorrections(undo), buttons, createKeepingNote(keeping)},
        this);

    connect(&visits, &QAbstractItemModel::rowsInserted, this, &VisitsPanel::showState);
    connect(&visits, &QAbstractItemModel::rowsRemoved, this, &VisitsPanel::showState);
    connect(&visits, &QAbstractItemModel::modelReset, this, &VisitsPanel::showState);
    connect(&visits, &QAbstractItemModel::dataChanged, this, &VisitsPanel::showState);
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &VisitsPanel::showState);
    connect(&visits, &VisitsModel::cameraRowsChanged, list_->viewport(), qOverload<>(&QWidget::update));
    connect(&visits, &VisitsModel::statusChanged, this, &VisitsPanel::showState);
    showPaused();
    showState();
}

void VisitsPanel::askToExport() {
    const auto written = std::make_shared<std::vector<StoredVisit>>();
    const auto text = [this, written] {
        if (visits_.showsCameras())
            written->assign(visits_.cameraRows().begin(), visits_.cameraRows().end());
        return visits_.csv();
    };
    askToSaveCsv(this, gallery_, jobs_, "visits.csv", text, [this, written] { Q_EMIT exported(*written); });
}

QLayout* VisitsPanel::createCorrections(QAction* undo) {
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    list_->addActions({actions_->name, actions_->rejectName, actions_->overrule});
    return createRow({{wideButton(actions_->name), 1}, {wideButton(actions_->rejectName), 1}, wideButton(undo)});
}

QLayout* VisitsPanel::createKeepingNote(QAction* keeping) {
    QLabel* note = hintLabel();
    const auto showKept = [this, note] {
        const int days = gallery_.state().visitDays;
        note->setText(days == 0   ? tr("Visits are forgotten when Mien closes.")
                      : days == 1 ? tr("Cameras' visits are kept for 1 day.")
                                  : tr("Cameras' visits are kept for %n days.", nullptr, days));
    };
    connect(&gallery_, &GalleryService::changed, note, showKept);
    showKept();
    return createRow({{note, 1}, wideButton(keeping)});
}

const VisitsModel::Row* VisitsPanel::selected() const {
    const QModelIndexList chosen = list_->selectionModel()->selectedIndexes();
    return chosen.isEmpty() || visits_.at(chosen.front()).isOutage ? nullptr : &visits_.at(chosen.front());
}

void VisitsPanel::showState() {
    actions_->refresh(visits_.showsCameras());
    export_->setEnabled(visits_.rowCount() > 0 && !visits_.isGrowing());
    status_->setText(Text::wrappable(visits_.status()));
    status_->setVisible(!status_->text().isEmpty());
    which_->setVisible(visits_.offersChoice());
    if (!which_->view()->isVisible())
        which_->setCurrentIndex(visits_.showsCameras() ? 1 : 0);
}

} // namespace mien
