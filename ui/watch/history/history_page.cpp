#include "ui/watch/history/history_page.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/watch/csv_export.h"
#include "ui/watch/history/day_strips.h"
#include "ui/watch/history/visit_card.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDateEdit>
#include <QScrollBar>
#include <QShowEvent>

namespace mien {

HistoryPage::HistoryPage(const VisitsModel& visits, GalleryService& gallery, const PeopleModel& people,
                         Corrections& corrections, QAction* keeping)
    : exportCsv(createAction(this, "exportHistory", tr("Export CSV…"), {}, iconOf("save"),
                             tr("Save the visits that are shown"))),
      gallery_(gallery), people_(people), model_(new HistoryModel(visits, gallery, this)),
      actions_(new VisitActions(
          corrections, gallery, [this] { return model_->at(selectedRow()); }, "Card", this)),
      date_(new QDateEdit(QDate::currentDate())), allDays_(new QCheckBox(tr("&All days"))), who_(new QComboBox),
      camera_(new QComboBox), strips_(new DayStrips(*model_)),
      cards_(new RowList(model_, new VisitCard(this), tr("History"))), summary_(hintLabel()) {
    cards_->setObjectName("cards");
    cards_->setFlow(QListView::LeftToRight);
    cards_->setWrapping(true);
    cards_->setResizeMode(QListView::Adjust);
    cards_->setVerticalScrollMode(QListView::ScrollPerPixel);
    cards_->setContextMenuPolicy(Qt::ActionsContextMenu);
    cards_->addActions(this->corrections());
    setFocusProxy(cards_);
    createColumn({createFilters(), strips_, {cards_, 1}, createRow({{summary_, 1}, toolButton(keeping)})}, this);

    connect(exportCsv, &QAction::triggered, this, &HistoryPage::askToExport);
    connect(model_, &HistoryModel::refreshed, this, &HistoryPage::showState);
    connect(cards_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const HistoryModel::Row* visit = model_->at(selectedRow());
        selected_ = visit ? visit->id : 0;
        showState();
    });
    connect(model_, &QAbstractItemModel::modelReset, this, [this] {
        if (const int row = model_->rowOf(selected_); row >= 0)
            cards_->selectionModel()->select(model_->index(row), QItemSelectionModel::ClearAndSelect);
    });
    connect(strips_, &DayStrips::picked, this, [this](int row) {
        cards_->setCurrentIndex(model_->index(row));
        cards_->setFocus();
    });
    connect(
        &gallery, &GalleryService::changed, this,
        [this] {
            if (isVisible())
                listPeople();
        },
        Qt::QueuedConnection);
    applyFilters();
}

QLayout* HistoryPage::createFilters() {
    date_->setAccessibleName(tr("Day"));
    date_->setCalendarPopup(true);
    date_->setDisplayFormat("ddd d MMM yyyy");
    date_->setMinimumDate({1971, 1, 1});
    date_->setMinimumWidth(10 * fontMetrics().height());
    date_->findChild<QLineEdit*>()->setAccessibleName(tr("Day"));
    allDays_->setObjectName("allDays");
    const auto stepper = [this](const char* name, const QString& text, const QString& icon, int days) {
        QAction* step = createAction(this, name, text, {}, iconOf(icon));
        connect(step, &QAction::triggered, this, [this, days] { date_->setDate(date_->date().addDays(days)); });
        connect(allDays_, &QCheckBox::toggled, step, &QAction::setDisabled);
        return flatButton(step);
    };
    for (const auto& [choice, name] : {std::pair(who_, tr("Who")), {camera_, tr("Camera")}}) {
        choice->setAccessibleName(name);
        choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        choice->setMinimumContentsLength(22);
        choice->setMinimumWidth(8 * fontMetrics().height());
        connect(choice, &QComboBox::activated, this, &HistoryPage::applyFilters);
    }
    who_->setObjectName("historyWho");
    camera_->setObjectName("historyCamera");
    camera_->addItem(tr("All cameras"));
    connect(date_, &QDateEdit::dateChanged, this, &HistoryPage::applyFilters);
    connect(allDays_, &QCheckBox::toggled, date_, &QWidget::setDisabled);
    connect(allDays_, &QCheckBox::toggled, this, &HistoryPage::applyFilters);
    return createRow({stepper("dayBefore", tr("The Day Before"), "previous", -1),
                      date_,
                      stepper("dayAfter", tr("The Day After"), "next", 1),
                      allDays_,
                      {new QWidget, 1},
                      who_,
                      camera_});
}

void HistoryPage::applyFilters() {
    using Kind = HistoryModel::Filter::Kind;
    const Day day = dayOf(date_->date().toString(Qt::ISODate).toStdString());
    model_->setFilter({allDays_->isChecked() ? Period() : Period{day.from, day.to},
                       static_cast<Kind>(std::clamp(who_->currentIndex(), 0, static_cast<int>(Kind::OnePerson))),
                       who_->currentData().toLongLong(), camera_->currentData().toString().toStdString()});
}

void HistoryPage::listPeople() {
    const QVariant chosen = who_->currentData();
    const int kind = who_->currentIndex();
    who_->clear();
    who_->addItems({tr("Everyone"), tr("Strangers"), tr("Prints and screens")});
    for (int row = 0; row < people_.rowCount(); ++row)
        who_->addItem(people_.index(row).data().toString(), people_.index(row).data(PeopleModel::idRole));
    who_->setCurrentIndex(std::max(chosen.isValid() ? who_->findData(chosen) : kind, 0));
    applyFilters();
}

/// A camera stays among the choices, so that the choice holds on a day on which it saw nothing.
void HistoryPage::listCameras() {
    for (const std::string& name : model_->cameras())
        if (!name.empty() && listedCameras_.insert(name).second)
            camera_->addItem(QString::fromStdString(name), QString::fromStdString(name));
}

int HistoryPage::selectedRow() const {
    const QItemSelection selection = cards_->selectionModel()->selection();
    return selection.isEmpty() ? -1 : selection.front().top();
}

void HistoryPage::showState() {
    // A page that is left on today goes on to the next day.
    if (const QDate before = std::exchange(today_, QDate::currentDate()); before != today_ && date_->date() == before)
        return date_->setDate(today_);
    listCameras();
    actions_->refresh(true);
    strips_->setCurrent(selectedRow());
    exportCsv->setEnabled(model_->rowCount() > 0 && !model_->isLoading());
    cards_->setPlaceholder(model_->isLoading() ? QString() : tr("No camera or stream saw such a visit."), "history");
    cards_->viewport()->update();
    const GalleryState& state = gallery_.state();
    summary_->setText(tr("Visits: %Ln.", nullptr, model_->rowCount()) + ' ' +
                      (state.visitDays == 0   ? tr("They are forgotten when Mien closes.")
                       : !state.keepsPictures ? tr("Enrolled people's pictures are forgotten when Mien closes.")
                                              : QString()));
}

void HistoryPage::askToExport() {
    const auto written = std::make_shared<std::vector<StoredVisit>>();
    const auto text = [this, written] {
        for (int row = 0; gallery_.state().visitDays == 0 && row < model_->rowCount(); ++row)
            if (const HistoryModel::Row* visit = model_->at(row))
                written->push_back(*visit);
        return model_->csv();
    };
    askToSaveCsv(this, gallery_, jobs_, "visits.csv", text, [this, written] { Q_EMIT exported(*written); });
}

void HistoryPage::showEvent(QShowEvent* event) {
    if (event->spontaneous())
        return;
    listPeople();
    model_->setActive(true);
}

void HistoryPage::hideEvent(QHideEvent* event) {
    if (!event->spontaneous())
        model_->setActive(false);
}

} // namespace mien
