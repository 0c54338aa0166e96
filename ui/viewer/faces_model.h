#pragma once

#include "ui/common/row_list.h"
#include "ui/playback/view_frame.h"

namespace mien {

/// The faces of one frame, in the order in which they came into view.
class FacesModel : public ListModel {
    Q_OBJECT

public:
    /// The face's name, "Unknown", or its number.
    static QString titleOf(const ViewFrame& frame, std::size_t face);

    /// Rows come and go with their tracks, so that a selection stays on its face.
    void show(const ViewFramePtr& frame);

    const ViewFramePtr& frame() const { return frame_; }
    bool showsMovements() const { return frame_ && frame_->style.layers.mesh; }
    /// An index into the faces of `frame`.
    std::size_t faceIndex(int row) const { return rows_.at(row).index; }
    const Face& face(int row) const { return rows_.at(row).face; }
    /// See `keyOf`.
    int key(int row) const { return rows_.at(row).track; }
    /// Invalid if no face has that key.
    QModelIndex indexOf(std::optional<int> key) const;

    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Row {
        int track; ///< see `keyOf`
        std::size_t index;
        Face face;
    };

    std::size_t count() const override { return rows_.size(); }

    ViewFramePtr frame_;
    std::vector<Row> rows_;
};

} // namespace mien
