#include "ui/viewer/faces_panel.h"

#include "ui/common/controls.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/playback/labels.h"

#include <QPainter>
#include <QPushButton>
#include <QScopedValueRollback>

#include <numeric>

namespace mien {
namespace {

class FaceDelegate : public RowDelegate {
public:
    explicit FaceDelegate(const FacesModel& model) : model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        RowDelegate::paint(painter, option, index);
        paintBadge(*painter, option.rect.topLeft() + QPoint(margin, margin), model_.number(index.row()), option.font,
                   colourOf(model_.face(index.row()), model_.frame()->style));
    }

protected:
    static constexpr int bars = 3;

    int extraHeight(const QStyleOptionViewItem& option) const override {
        return bars * option.fontMetrics.height() + 4;
    }

    void paintExtra(QPainter& painter, const QRect& place, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const override {
        const Fields& fields = model_.frame()->style.fields;
        const auto field = std::ranges::find(fields, Field::Kind::Shares, &Field::kind);
        const std::vector<float> chances =
            field == fields.end() ? std::vector<float>() : field->read(model_.face(index.row()));
        // Sorted by whole percent, so that unlikely classes don't keep swapping places.
        const auto percent = [&](std::size_t i) { return qRound(100 * chances[i]); };
        std::vector<std::size_t> order(chances.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), percent);
        order.resize(std::min<std::size_t>(order.size(), bars));

        const QFontMetrics& metrics = option.fontMetrics;
        const int nameWidth = std::min(place.width() / 2, 11 * metrics.averageCharWidth());
        const int numberWidth = metrics.horizontalAdvance(" 100%");
        QRect line(place.left(), place.top() + 4, place.width(), metrics.height());
        for (const std::size_t i : order) {
            const QString name = Text::translated(field->classes.at(i).c_str());
            painter.drawText(line, Qt::TextSingleLine, metrics.elidedText(name, Qt::ElideRight, nameWidth - 4));
            painter.drawText(line, Qt::AlignRight, FacesPanel::tr("%1%").arg(percent(i)));
            paintBar(painter,
                     QRectF(line.left() + nameWidth, line.center().y() - 2, line.width() - nameWidth - numberWidth, 6),
                     0, chances[i], option);
            line.translate(0, line.height());
        }
    }

private:
    const FacesModel& model_;
};

} // namespace

FacesPanel::FacesPanel(FaceChoice& choice, QWidget* welcome, QWidget* questions)
    : choice_(choice), model_(new FacesModel),
      list_(new RowList(model_, new FaceDelegate(*model_), tr("Faces in view"))), name_(new QPushButton) {
    model_->setParent(this);
    list_->setPlaceholder(tr("No face in view"));
    name_->setObjectName("nameFace");

    QLabel* caveat = hintLabel(tr("Age, gender and expression are estimates, and are often wrong."));
    createColumn({welcome, questions, {list_, 1}, caveat, name_}, this);

    connect(list_, &QListView::activated, this, [this](const QModelIndex& index) {
        Q_EMIT nameRequested(model_->frame(), model_->faceIndex(index.row()));
    });
    connect(name_, &QPushButton::clicked, this, [this] {
        Q_EMIT nameRequested(model_->frame(), choice_.orLargestAmong(model_->frame()->result.faces).value());
    });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
        if (!isFollowing_)
            choice_.choose(rows.isEmpty() ? std::nullopt : std::optional(model_->number(rows.first().top())));
    });
    connect(&choice, &FaceChoice::changed, this, &FacesPanel::showChoice);

    // Nobody reads numbers at the frame rate.
    throttle_.setSingleShot(true);
    throttle_.setInterval(120);
    connect(&throttle_, &QTimer::timeout, this, &FacesPanel::showFaces);
    showChoice();
}

void FacesPanel::showFaces() {
    const QScopedValueRollback following(isFollowing_, true);
    model_->show(newest_);
    showChoice();
}

void FacesPanel::showChoice() {
    const QScopedValueRollback following(isFollowing_, true);
    const QModelIndex chosen = model_->indexOf(choice_.number());
    if (!chosen.isValid())
        list_->clearSelection();
    else if (!list_->selectionModel()->isSelected(chosen))
        list_->setCurrentIndex(chosen);
    name_->setEnabled(model_->rowCount() > 0);
    name_->setText(chosen.isValid() && model_->face(chosen.row()).identity ? tr("Correct the &Name…")
                   : chosen.isValid() || model_->rowCount() < 2            ? tr("&Name This Face…")
                                                                           : tr("&Name the Largest Face…"));
}

void FacesPanel::setFrame(const ViewFramePtr& frame) {
    newest_ = frame;
    if (!throttle_.isActive())
        throttle_.start();
}

} // namespace mien
