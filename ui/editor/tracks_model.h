#pragma once

#include "ui/common/row_list.h"
#include "ui/editor/preview.h"
#include "ui/editor/thumbnail_queue.h"

namespace mien {

class FrameReader;

/// A plan's tracks with their uncovered faces. What needs a look comes first: faces that are left visible, doubtful
/// covers from the most doubtful on, and those that resemble a kept person.
class TracksModel : public ListModel {
    Q_OBJECT

public:
    explicit TracksModel(const Preview& preview);

    QVariant data(const QModelIndex& index, int role) const override;

    /// 0 and an invalid index stand for no track.
    int trackAt(const QModelIndex& index) const { return index.isValid() ? order_.at(index.row()) : 0; }
    QModelIndex indexOf(int track) const { return index(static_cast<int>(order_.indexOf(track))); }

private:
    std::size_t count() const override { return order_.size(); }
    void refresh();

    const Preview& preview_;
    QList<int> order_;
    std::shared_ptr<std::unique_ptr<FrameReader>> reader_;
    mutable ThumbnailQueue thumbnails_;
};

} // namespace mien
