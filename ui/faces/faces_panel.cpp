#include "ui/faces/faces_panel.h"

#include "ui/common/messages.h"
#include "ui/common/row_list.h"
#include "ui/common/text.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>

#include <numeric>

namespace mien {
namespace {

class FaceDelegate : public RowDelegate {
public:
    explicit FaceDelegate(const FacesModel& model) : model_(model) {}

protected:
    static constexpr int bars = 3;

    int extraHeight(const QStyleOptionViewItem& option) const override {
        return bars * option.fontMetrics.height() + 4;
    }

    void paintExtra(QPainter& painter, const QRect& place, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const override {
        const std::vector<float>& chances = model_.face(index.row()).expressions;
        // By whole percent, so that the unlikely ones don't keep changing places.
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
            const QString name = Text::expression(model_.frame()->style.expressionLabels.at(i));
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

FacesPanel::FacesPanel() : model_(new FacesModel) {
    model_->setParent(this);
    auto* list = new RowList(model_, new FaceDelegate(*model_), tr("Faces in view"));
    list->setPlaceholder(tr("No face in view"));
    auto* name = new QPushButton(tr("&Name This Face…"));
    name->setEnabled(false);
    QLabel* caveat = plainLabel(tr("Age, gender and expression are estimates, and are often wrong."));

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(list);
    layout->addWidget(caveat);
    layout->addWidget(name);

    const auto chosenRow = [this, list] {
        const QModelIndexList selected = list->selectionModel()->selectedIndexes();
        return model_->rowCount() == 1 ? 0 : selected.isEmpty() ? -1 : selected.first().row();
    };
    const auto request = [this](int row) { Q_EMIT nameRequested(model_->frame(), model_->faceIndex(row)); };
    connect(list, &QListView::activated, this, [=](const QModelIndex& index) { request(index.row()); });
    connect(name, &QPushButton::clicked, this, [=] { request(chosenRow()); });
    connect(list->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [=] { name->setEnabled(chosenRow() >= 0); });

    // Nobody reads numbers at the frame rate.
    throttle_.setSingleShot(true);
    throttle_.setInterval(120);
    connect(&throttle_, &QTimer::timeout, this, [=, this] {
        model_->show(newest_);
        name->setEnabled(chosenRow() >= 0);
    });
}

void FacesPanel::setFrame(const ViewFramePtr& frame) {
    newest_ = frame;
    if (!throttle_.isActive())
        throttle_.start();
}

} // namespace mien
