#include "ui/editor/tracks_model.h"

#include "ui/common/images.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "ui/editor/track_looks.h"
#include "vision/media/video/frame_reader.h"

namespace mien {

TracksModel::TracksModel(const Preview& preview) : preview_(preview) {
    connect(&thumbnails_, &ThumbnailQueue::ready, this, [this](int number) {
        if (const QModelIndex index = indexOf(number); index.isValid())
            Q_EMIT dataChanged(index, index);
    });
    connect(&preview, &Preview::planChanged, this, &TracksModel::refresh);
    connect(&preview, &Preview::documentChanged, this, [this] {
        thumbnails_.clear();
        reader_ = std::make_shared<std::unique_ptr<FrameReader>>();
    });
}

void TracksModel::refresh() {
    QList<int> order;
    if (const PlanDocument* document = preview_.document()) {
        for (const auto& [number, track] : document->plan().tracks)
            if (document->plan().uses(track))
                order << number;
        std::ranges::stable_sort(order, {}, [&](int number) {
            const CoverTrack& track = *document->track(number);
            return std::tuple(!track.isVisible, track.isDoubtful() ? track.confidence : 1, track.name.empty(),
                              track.isFound());
        });
    }
    if (order != order_) {
        beginResetModel();
        order_ = order;
        endResetModel();
    } else {
        notifyAllRowsChanged();
    }
}

QVariant TracksModel::data(const QModelIndex& index, int role) const {
    const int number = trackAt(index);
    const CoverTrack* track = preview_.document() ? preview_.document()->track(number) : nullptr;
    if (!track)
        return {};
    const QString state = TrackLooks::state(*track);
    switch (role) {
    case Qt::DisplayRole:
        return TrackLooks::title(number, *track);
    case Qt::AccessibleDescriptionRole:
    case RowDelegate::subtitleRole:
        return preview_.isVideo() && !track->awaitsConfirmation() && !track->isDoubtful()
                   ? tr("%1, %2 to %3").arg(state, Text::moment(track->start()), Text::moment(track->end()))
                   : state;
    case Qt::BackgroundRole:
        return track->isVisible || track->isDoubtful() ? QBrush(withAlpha(TrackLooks::colour(*track), 60)) : QVariant();
    case RowDelegate::thumbnailRole:
        return thumbnails_.get(number, [reader = reader_, file = preview_.document()->file(), key = track->portrait()] {
            constexpr int side = 96;
            if (!*reader)
                *reader = std::make_unique<FrameReader>(file);
            return headshot((*reader)->at(key.seconds).pixels, key.box, side);
        });
    default:
        return {};
    }
}

} // namespace mien
