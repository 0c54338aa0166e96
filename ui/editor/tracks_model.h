#pragma once

#include "ui/common/row_list.h"
#include "ui/editor/preview.h"

#include <QCache>

namespace mien {

class FrameReader;

/// A plan's tracks with their uncovered faces: those left visible first, then those that resemble a kept person.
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
    void fetchThumbnail();

    const Preview& preview_;
    QList<int> order_;
    QCache<int, QImage> thumbnails_{2000};
    mutable QList<int> wanted_; ///< thumbnails; the latest is fetched first, since it is in view
    QTimer* fetch_ = new QTimer(this);
    bool isFetching_ = false;
    std::shared_ptr<std::unique_ptr<FrameReader>> reader_;
    Jobs jobs_;
};

} // namespace mien
