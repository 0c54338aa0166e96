#include "ui/editor/contact_sheet.h"

#include "ui/common/controls.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "ui/editor/thumbnail_queue.h"
#include "vision/media/video/frame_reader.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

namespace mien {
namespace {

constexpr int needsLookRole = Qt::UserRole + 2;

QString stateOf(const EditorFiles::Entry& entry) {
    if (!entry.document)
        return entry.failure ? ContactSheet::tr("Can't be read") : ContactSheet::tr("Looking for faces…");
    const PlanDocument& document = *entry.document;
    const int hidden = document.plan().count(false);
    const int visible = document.plan().count(true);
    if (document.unconfirmed() > 0)
        return ContactSheet::tr("%Ln visible, to confirm", nullptr, document.unconfirmed());
    if (hidden + visible == 0)
        return ContactSheet::tr("No face found");
    if (document.doubtful() > 0 && !entry.wasOpened)
        return ContactSheet::tr("%1 hidden, %2 doubtful").arg(hidden).arg(document.doubtful());
    if (entry.needsLook())
        return ContactSheet::tr("Has a warning");
    return visible == 0 ? ContactSheet::tr("%1 hidden").arg(hidden)
                        : ContactSheet::tr("%1 hidden, %2 visible").arg(hidden).arg(visible);
}

/// A video shows its first face.
QImage thumbnailOf(const std::filesystem::path& file, const CoverPlan& plan) {
    const Frame frame = FrameReader(file).at(plan.tracks.empty() ? 0 : plan.tracks.begin()->second.portrait().seconds);
    const QSize size = QSize(frame.pixels.cols, frame.pixels.rows).scaled(480, 360, Qt::KeepAspectRatio);
    return toImage(covered(frame.pixels, plan.coversAt(frame.seconds), plan.style), size.expandedTo({1, 1}));
}

class SheetDelegate : public QStyledItemDelegate {
public:
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return QSize(14, 13) * option.fontMetrics.height();
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QColor amber(0xF2, 0xA1, 0x1B);
        const bool needsLook = index.data(needsLookRole).toBool();
        const int line = option.fontMetrics.height();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setBrush(needsLook ? withAlpha(amber, 70) : withAlpha(option.palette.color(QPalette::Text), 12));
        painter->setPen(option.state.testFlag(QStyle::State_Selected)
                            ? QPen(option.palette.brush(QPalette::Active, QPalette::Highlight), 3)
                            : QPen(Qt::NoPen));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(4, 4, -4, -4), 8, 8);

        painter->setPen(option.palette.color(QPalette::Text));
        const QRect inner = option.rect.adjusted(10, 10, -10, -8);
        const auto write = [&](const QString& text, int linesUp) {
            painter->drawText(inner.translated(0, -linesUp * line), Qt::AlignBottom | Qt::AlignHCenter,
                              painter->fontMetrics().elidedText(text, Qt::ElideMiddle, inner.width()));
        };
        write(index.data().toString(), 1);
        const auto image = index.data(RowDelegate::thumbnailRole).value<QImage>();
        const QRect room = inner.adjusted(0, 0, 0, -2 * line - 4);
        if (!image.isNull())
            drawThumbnail(*painter,
                          QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter,
                                              image.size().scaled(room.size(), Qt::KeepAspectRatio), room),
                          image);
        QFont font = option.font;
        font.setBold(needsLook);
        painter->setFont(font);
        painter->setOpacity(needsLook ? 1 : 0.7);
        write(index.data(RowDelegate::subtitleRole).toString(), 0);
        painter->restore();
    }
};

} // namespace

class SheetModel : public ListModel {
public:
    SheetModel(const EditorFiles& files, std::filesystem::path folder)
        : files_(files), folder_(std::move(folder)), shown_(files.entries().size()) {
        connect(&thumbnails_, &ThumbnailQueue::ready, this,
                [this](int row) { Q_EMIT dataChanged(index(row), index(row)); });
    }

    using ListModel::notifyAllRowsChanged;

    QVariant data(const QModelIndex& index, int role) const override {
        const EditorFiles::Entry& entry = files_.entries().at(index.row());
        switch (role) {
        case Qt::DisplayRole:
            return QString::fromStdString(entry.file.lexically_relative(folder_));
        case RowDelegate::subtitleRole:
            return stateOf(entry);
        case Qt::AccessibleDescriptionRole:
            return entry.needsLook() ? ContactSheet::tr("Needs a look: %1").arg(stateOf(entry)) : stateOf(entry);
        case needsLookRole:
            return entry.needsLook();
        case RowDelegate::thumbnailRole:
            if (!entry.document)
                return {};
            if (std::exchange(shown_[index.row()], entry.document->snapshot()) != entry.document->snapshot())
                thumbnails_.forget(index.row());
            return thumbnails_.get(index.row(), [file = entry.file, plan = entry.document->snapshot()] {
                return thumbnailOf(file, *plan);
            });
        default:
            return {};
        }
    }

private:
    std::size_t count() const override { return files_.entries().size(); }

    const EditorFiles& files_;
    std::filesystem::path folder_;
    mutable std::vector<std::shared_ptr<const CoverPlan>> shown_; ///< the plan of each thumbnail
    mutable ThumbnailQueue thumbnails_;
};

ContactSheet::ContactSheet(const EditorFiles& files, const std::filesystem::path& folder)
    : files_(files), model_(new SheetModel(files, folder)), grid_(new RowList(model_, new SheetDelegate, tr("Files"))),
      summary_(plainLabel()) {
    model_->setParent(this);
    grid_->setFlow(QListView::LeftToRight);
    grid_->setWrapping(true);
    grid_->setResizeMode(QListView::Adjust);
    createColumn({summary_, {grid_, 1}}, this);
    setFocusProxy(grid_);
    connect(grid_, &QListView::activated, this, [this](const QModelIndex& index) { Q_EMIT opened(index.row()); });
    connect(&files, &EditorFiles::changed, this, &ContactSheet::refresh);
}

void ContactSheet::showEvent(QShowEvent* /*event*/) {
    grid_->setCurrentIndex(model_->index(static_cast<int>(files_.position())));
    refresh();
}

void ContactSheet::refresh() {
    if (!isVisible())
        return;
    const auto marked = static_cast<int>(std::ranges::count_if(files_.entries(), &EditorFiles::Entry::needsLook));
    summary_->setText(
        marked == 0 && files_.pending() == 0
            ? tr("No file is marked. Glance over them for a missed face, and then save them all.")
            : tr("Files that need a look: %1 of %2. Open one to correct it.").arg(marked).arg(files_.entries().size()));
    model_->notifyAllRowsChanged();
}

} // namespace mien
