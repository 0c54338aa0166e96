#pragma once

#include "ui/common/row_list.h"
#include "ui/photos/face_sets.h"
#include "ui/photos/thumbnails.h"

namespace mien {

/// A set's faces in the set's order, or their photos in the order in which they were taken.
class TilesModel : public ListModel {
public:
    /// Words on a tile: who and when, for a video.
    static constexpr int captionRole = RowDelegate::subtitleRole;
    /// A drag of faces carries no data, since the faces are the selected ones.
    static constexpr const char* mimeType = "application/x-mien-faces";

    TilesModel(const AlbumService& album, Thumbnails& thumbnails) : album_(album), thumbnails_(thumbnails) {}

    const FaceSet& set() const { return set_; }
    bool showsPhotos() const { return showsPhotos_; }
    void setSet(FaceSet set, bool showsPhotos);
    /// For a photo's row, the first of the set's faces in that photo.
    std::size_t faceAt(int row) const { return rows_.at(row); }

    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return ListModel::flags(index) | (index.isValid() ? Qt::ItemIsDragEnabled : Qt::NoItemFlags);
    }
    QMimeData* mimeData(const QModelIndexList& indexes) const override;

private:
    std::size_t count() const override { return rows_.size(); }

    /// The names of the people in these faces, each once.
    QStringList namesOf(const std::vector<std::size_t>& faces) const;

    const AlbumService& album_;
    Thumbnails& thumbnails_;
    FaceSet set_;
    bool showsPhotos_ = false;
    std::vector<std::size_t> rows_;
};

class TileGrid : public RowList {
    Q_OBJECT

public:
    TileGrid(TilesModel& model, const Thumbnails& thumbnails);

    /// With `keepsPlace`, the selection and the scrolling stay.
    void setSet(FaceSet set, bool showsPhotos, bool keepsPlace);
    /// A selected photo stands for all of the set's faces in it.
    std::vector<std::size_t> chosenFaces() const;

private:
    TilesModel& model_;
};

} // namespace mien
