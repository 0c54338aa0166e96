#pragma once

#include "ui/common/row_list.h"
#include "ui/photos/face_sets.h"
#include "ui/photos/thumbnails.h"

namespace mien {

/// A set's faces in its own order, or their photos in that of their paths.
class TilesModel : public QAbstractListModel {
public:
    explicit TilesModel(Thumbnails& thumbnails) : thumbnails_(thumbnails) {}

    const FaceSet& set() const { return set_; }
    bool showsPhotos() const { return showsPhotos_; }
    void setSet(FaceSet set, bool showsPhotos);
    /// For a photo, the first of the set's in it.
    std::size_t faceAt(int row) const { return rows_.at(row); }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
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
    /// For a photo, all the set's faces in it.
    std::vector<std::size_t> chosenFaces() const;

private:
    TilesModel& model_;
};

} // namespace mien
