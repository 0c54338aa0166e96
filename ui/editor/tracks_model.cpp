#include "ui/editor/tracks_model.h"

#include "ui/common/images.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "ui/editor/track_looks.h"
#include "vision/media/video/frame_reader.h"

namespace mien {

TracksModel::TracksModel(const Preview& preview) : preview_(preview) {
    fetch_->setSingleShot(true);
    connect(fetch_, &QTimer::timeout, this, &TracksModel::fetchThumbnail);
    connect(&preview, &Preview::planChanged, this, &TracksModel::refresh);
    connect(&preview, &Preview::documentChanged, this, [this] {
        thumbnails_.clear();
        wanted_.clear();
        jobs_.cancel();
        isFetching_ = false;
        reader_ = std::make_shared<std::unique_ptr<FrameReader>>();
    });
}

void TracksModel::refresh() {
    QList<int> order;
    if (const PlanDocument* document = preview_.document()) {
        for (const auto& [number, track] : document->plan().tracks)
            order << number;
        std::ranges::stable_sort(order, {}, [&](int number) {
            const CoverTrack& track = *document->track(number);
            return std::tuple(!track.isVisible, track.name.empty(), track.kind == CoverTrack::Kind::Face);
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
        return preview_.isVideo() && !track->awaitsConfirmation()
                   ? tr("%1, %2 to %3").arg(state, Text::moment(track->start()), Text::moment(track->end()))
                   : state;
    case Qt::BackgroundRole:
        return track->isVisible ? QBrush(withAlpha(TrackLooks::colour(*track), 60)) : QVariant();
    case RowDelegate::thumbnailRole:
        if (const QImage* thumbnail = thumbnails_[number])
            return *thumbnail;
        wanted_.removeOne(number);
        wanted_ << number;
        fetch_->start();
        return {};
    default:
        return {};
    }
}

void TracksModel::fetchThumbnail() {
    constexpr int side = 96;
    wanted_.removeIf([this](int number) { return thumbnails_.contains(number) || !order_.contains(number); });
    if (isFetching_ || wanted_.isEmpty())
        return;
    isFetching_ = true;
    const int number = wanted_.takeLast();
    const auto adopt = [this, number](const QImage& thumbnail) {
        isFetching_ = false;
        fetch_->start();
        thumbnails_.insert(number, new QImage(thumbnail));
        if (const QModelIndex index = indexOf(number); index.isValid())
            Q_EMIT dataChanged(index, index);
    };
    jobs_.run(
        [reader = reader_, file = preview_.document()->file(), key = preview_.document()->track(number)->portrait()] {
            if (!*reader)
                *reader = std::make_unique<FrameReader>(file);
            return headshot((*reader)->at(key.seconds).pixels, key.box, side);
        },
        adopt, [adopt](const Error&) { adopt({}); }); // the canvas reports the error
}

} // namespace mien
