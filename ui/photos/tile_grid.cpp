#include "ui/photos/tile_grid.h"

#include "ui/common/images.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"

#include <QDateTime>
#include <QMimeData>
#include <QPainter>
#include <QScrollBar>
#include <QTextDocument>

namespace mien {
namespace {

class TileDelegate : public QStyledItemDelegate {
public:
    explicit TileDelegate(const TilesModel& model) : model_(model) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        const int line = option.fontMetrics.height();
        return model_.showsPhotos() ? QSize(11 * line, 10 * line) : QSize(6 * line, 6 * line);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setBrush(isSelected ? option.palette.brush(QPalette::Active, QPalette::Highlight) : QBrush());
        painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(option.palette.text(), 1)
                                                                      : QPen(Qt::NoPen));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8);
        painter->setPen(option.palette.color(isSelected ? QPalette::HighlightedText : QPalette::Text));

        QRect place = option.rect.adjusted(5, 5, -5, -5);
        const auto image = index.data(RowDelegate::thumbnailRole).value<QImage>();
        if (model_.showsPhotos()) {
            painter->drawText(place, Qt::AlignBottom | Qt::AlignHCenter,
                              option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, place.width()));
            place.adjust(0, 0, 0, -option.fontMetrics.height() - 2);
            if (!image.isNull())
                place = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter,
                                            image.size().scaled(place.size(), Qt::KeepAspectRatio), place);
        }
        drawThumbnail(*painter, place, image);
        if (const QString caption = index.data(TilesModel::captionRole).toString(); !caption.isEmpty()) {
            place.setTop(place.bottom() + 1 - option.fontMetrics.height());
            paintPatch(*painter, place, withAlpha(pictureBackdrop, 200), Qt::NoPen, 4);
            painter->setPen(Qt::white);
            painter->drawText(place, Qt::AlignCenter,
                              option.fontMetrics.elidedText(caption, Qt::ElideRight, place.width() - 4));
        }
        painter->restore();
    }

private:
    const TilesModel& model_;
};

} // namespace

void TilesModel::setSet(FaceSet set, bool showsPhotos) {
    beginResetModel();
    set_ = std::move(set);
    showsPhotos_ = showsPhotos;
    rows_ = set_.faces;
    if (showsPhotos) {
        std::ranges::sort(rows_); // an album's faces are in the order of their photos
        const auto sharePhoto = [&](std::size_t a, std::size_t b) {
            return set_.album->faces[a].photo == set_.album->faces[b].photo;
        };
        rows_.erase(std::unique(rows_.begin(), rows_.end(), sharePhoto), rows_.end());
    }
    endResetModel();
}

QVariant TilesModel::data(const QModelIndex& index, int role) const {
    const AlbumFace& face = set_.album->faces[faceAt(index.row())];
    const AlbumPhoto& photo = set_.album->photos[face.photo];
    if (role == Qt::DisplayRole)
        return QString::fromStdString(photo.files.front().filename());
    if (role == RowDelegate::thumbnailRole)
        return showsPhotos_ ? thumbnails_.of(photo) : thumbnails_.of(face);
    if (role == captionRole && photo.isVideo)
        return "▶ " + (showsPhotos_ ? namesOf(set_.album->facesIn(face.photo)).join(", ")
                                    : Text::clock(face.seconds) + (set_.kind == FaceSet::Kind::Videos
                                                                       ? ' ' + namesOf({faceAt(index.row())}).join("")
                                                                       : QString()));
    if (role != Qt::ToolTipRole)
        return {};
    QStringList lines;
    for (const std::filesystem::path& file : photo.files)
        lines << (lines.isEmpty() ? QString("%1") : TileGrid::tr("A copy: %1")).arg(QString::fromStdString(file));
    lines << QLocale().toString(QDateTime::fromString(QString::fromStdString(photo.taken), Qt::ISODate),
                                "d MMM yyyy, hh:mm")
          << namesOf(set_.album->facesIn(face.photo)).join(", ");
    return Qt::convertFromPlainText(lines.join('\n').trimmed());
}

QStringList TilesModel::namesOf(const std::vector<std::size_t>& faces) const {
    const GroupedAlbum& grouped = *album_.grouped();
    QStringList names;
    for (const std::size_t face : grouped.album == set_.album ? faces : std::vector<std::size_t>())
        if (const FaceGroup* group = grouped.groupOf(face); group && !group->name().empty())
            names << QString::fromStdString(group->name());
    names.removeDuplicates();
    return names;
}

QMimeData* TilesModel::mimeData(const QModelIndexList& /*indexes*/) const {
    auto* data = new QMimeData;
    data->setData(mimeType, {});
    return data;
}

TileGrid::TileGrid(TilesModel& model, const Thumbnails& thumbnails)
    : RowList(&model, new TileDelegate(model), tr("Faces and photos")), model_(model) {
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setSelectionMode(ExtendedSelection);
    setSelectionRectVisible(true);
    setDragDropMode(DragOnly);
    setAcceptDrops(false);
    connect(&thumbnails, &Thumbnails::loaded, viewport(), qOverload<>(&QWidget::update));
}

std::vector<std::size_t> TileGrid::chosenFaces() const {
    const FaceSet& set = model_.set();
    const auto keyOf = [&](std::size_t face) { return model_.showsPhotos() ? set.album->faces[face].photo : face; };
    std::set<std::size_t> keys;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row)
            keys.insert(keyOf(model_.faceAt(row)));
    std::vector<std::size_t> faces;
    std::ranges::copy_if(set.faces, std::back_inserter(faces),
                         [&](std::size_t face) { return keys.contains(keyOf(face)); });
    return faces;
}

void TileGrid::setSet(FaceSet set, bool showsPhotos, bool keepsPlace) {
    const auto idAt = [this](int row) { return model_.set().album->faces[model_.faceAt(row)].id; };
    std::set<std::int64_t> chosen;
    for (const std::size_t face : keepsPlace ? chosenFaces() : std::vector<std::size_t>())
        chosen.insert(model_.set().album->faces[face].id);
    int current = keepsPlace ? currentIndex().row() : -1;
    const std::int64_t currentId = current < 0 ? 0 : idAt(current);
    const int scrolled = keepsPlace ? verticalScrollBar()->value() : 0;

    model_.setSet(std::move(set), showsPhotos);
    const int rows = model_.rowCount();
    QItemSelection selection;
    for (int row = 0, first = 0; row <= rows; ++row) {
        if (row < rows && idAt(row) == currentId)
            current = row;
        if (row < rows && chosen.contains(idAt(row)))
            continue;
        if (first < row)
            selection.select(model_.index(first), model_.index(row - 1));
        first = row + 1;
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    selectionModel()->setCurrentIndex(model_.index(std::min(current, rows - 1)), QItemSelectionModel::NoUpdate);
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(scrolled);
}

} // namespace mien
