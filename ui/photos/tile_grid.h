#pragma once

#include "ui/common/row_list.h"
#include "ui/photos/face_sets.h"
#include "ui/photos/thumbnails.h"

namespace mien {

/// A set's faces in the set's order, or their photos in path order.
class TilesModel : public ListModel {
public:
    explicit TilesModel(Thumbnails& thumbnails) : thumbnails_(thumbnails) {}

    const FaceSet& set() const { return set_; }
    bool showsPhotos() const { return showsPhotos_; }
    void setSet(FaceSet set, bool showsPhotos);
    /// For a photo's row, the first of the set's faces in that photo.
    std::size_t faceAt(int row) const { return rows_.at(row); }

    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::size_t count() const override { return rows_.size(); }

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
