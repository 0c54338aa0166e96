#include "ui/viewer/faces_panel.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/playback/labels.h"
#include "vision/analysis/movements.h"
#include "vision/study/summary.h"

#include <QPainter>
#include <QPushButton>
#include <QScopedValueRollback>

namespace mien {
namespace {

struct Meter {
    QString name;
    float value;
};

/// Sorted by steps of `grain`, so that near-equal meters don't keep swapping places.
std::vector<Meter> strongest(std::vector<Meter> meters, std::size_t count, float grain) {
    std::ranges::stable_sort(meters, std::greater(), [=](const Meter& meter) { return qRound(meter.value / grain); });
    meters.resize(std::min(meters.size(), count));
    return meters;
}

class FaceDelegate : public RowDelegate {
public:
    explicit FaceDelegate(const FacesModel& model) : model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        RowDelegate::paint(painter, option, index);
        const ViewFrame& frame = *model_.frame();
        if (const int number = numberOf(frame.result.faces, model_.faceIndex(index.row()), frame.style); number > 0)
            paintBadge(*painter, option.rect.topLeft() + QPoint(margin, margin), number, option.font,
                       colourOf(model_.face(index.row()), frame.style));
    }

protected:
    static constexpr int expressionBars = 2;
    static constexpr int movementBars = 4;
    static constexpr int gap = 6;

    int extraHeight(const QStyleOptionViewItem& option) const override {
        const int line = option.fontMetrics.height();
        return expressionBars * line + gap + (model_.showsMovements() ? movementBars * line + gap : 0);
    }

    void paintExtra(QPainter& painter, const QRect& place, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const override {
        const Face& face = model_.face(index.row());
        const OverlayStyle& style = model_.frame()->style;
        QRect line(place.left(), place.top() + gap, place.width(), option.fontMetrics.height());

        const Field& field = style.fields.at(expressionIn(style.fields));
        const std::vector<float> chances = field.read(face);
        std::vector<Meter> meters;
        if (field.isSureOf(chances))
            for (std::size_t i = 0; i < chances.size(); ++i)
                meters.push_back({Text::translated(field.classes.at(i).c_str()), chances[i]});
        else if (!chances.empty())
            painter.drawText(line, Qt::TextSingleLine, FacesPanel::tr("expression unclear"));
        paintMeters(painter, line, strongest(meters, expressionBars, 0.01F), option);

        meters.clear();
        if (!face.movements.empty())
            for (const PlainMovement& movement : plainMovements)
                meters.push_back({Text::translated(movement.name), movement.valueIn(face.movements)});
        // They get the card's whole width, under the picture.
        line.translate(0, expressionBars * line.height() + gap);
        line.setLeft(option.rect.left() + margin);
        paintMeters(painter, line, strongest(meters, model_.showsMovements() ? movementBars : 0, 0.04F), option);
    }

private:
    static void paintMeters(QPainter& painter, QRect line, const std::vector<Meter>& meters,
                            const QStyleOptionViewItem& option) {
        const QFontMetrics& metrics = option.fontMetrics;
        const int nameWidth = std::min(line.width() * 2 / 5, 14 * metrics.averageCharWidth());
        const int numberWidth = metrics.horizontalAdvance(" 100%");
        for (const auto& [name, value] : meters) {
            painter.drawText(line, Qt::TextSingleLine, metrics.elidedText(name, Qt::ElideRight, nameWidth - 4));
            painter.drawText(line, Qt::AlignRight, FacesPanel::tr("%1%").arg(qRound(100 * value)));
            paintBar(painter,
                     QRectF(line.left() + nameWidth, line.center().y() - 2, line.width() - nameWidth - numberWidth, 6),
                     0, value, option);
            line.translate(0, line.height());
        }
    }

    const FacesModel& model_;
};

} // namespace

FacesPanel::FacesPanel(FaceChoice& choice, QWidget* welcome, QWidget* questions)
    : choice_(choice), model_(new FacesModel),
      list_(new RowList(model_, new FaceDelegate(*model_), tr("Faces in view"))), name_(new QPushButton),
      trouble_(plainLabel()) {
    model_->setParent(this);
    list_->setPlaceholder(tr("No face in view"));
    name_->setObjectName("nameFace");
    trouble_->setFont(bolder(font()));
    trouble_->hide();

    QLabel* caveat = hintLabel(tr("Age, gender and expression are estimates, and are often wrong."));
    createColumn({trouble_, welcome, questions, {list_, 1}, caveat, name_}, this);

    connect(list_, &QListView::activated, this, [this](const QModelIndex& index) {
        Q_EMIT nameRequested(model_->frame(), model_->faceIndex(index.row()));
    });
    connect(name_, &QPushButton::clicked, this, [this] {
        Q_EMIT nameRequested(model_->frame(), choice_.orLargestAmong(model_->frame()->result.faces).value());
    });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
        if (!isFollowing_)
            choice_.choose(rows.isEmpty() ? std::nullopt : std::optional(model_->key(rows.first().top())));
    });
    connect(&choice, &FaceChoice::changed, this, &FacesPanel::showChoice);

    // Nobody reads numbers at the frame rate.
    throttle_.setSingleShot(true);
    throttle_.setInterval(80);
    connect(&throttle_, &QTimer::timeout, this, &FacesPanel::showFaces);
    showChoice();
}

void FacesPanel::showFaces() {
    const QScopedValueRollback following(isFollowing_, true);
    const bool showedMovements = model_->showsMovements();
    model_->show(newest_);
    if (model_->showsMovements() != showedMovements)
        list_->doItemsLayout();
    showChoice();
}

void FacesPanel::showChoice() {
    const QScopedValueRollback following(isFollowing_, true);
    const QModelIndex chosen = model_->indexOf(choice_.key());
    if (!chosen.isValid())
        list_->clearSelection();
    else if (!list_->selectionModel()->isSelected(chosen))
        list_->setCurrentIndex(chosen);
    name_->setEnabled(model_->rowCount() > 0);
    name_->setText(chosen.isValid() && model_->face(chosen.row()).identity ? tr("Correct the &Name…")
                   : chosen.isValid() || model_->rowCount() < 2            ? tr("&Name This Face…")
                                                                           : tr("&Name the Largest Face…"));
}

void FacesPanel::setTrouble(const QString& message) {
    trouble_->setText(Text::wrappable(message));
    trouble_->setVisible(!message.isEmpty());
}

void FacesPanel::setFrame(const ViewFramePtr& frame) {
    newest_ = frame;
    if (!throttle_.isActive())
        throttle_.start();
}

} // namespace mien
