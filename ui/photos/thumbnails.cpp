#include "ui/photos/thumbnails.h"

#include "ui/common/images.h"
#include "vision/media/photos/photo.h"
#include "vision/media/video/frame_reader.h"

namespace mien {

Thumbnails::Thumbnails(const AlbumService& album) : album_(album) {
    connect(&album, &AlbumService::folderChanged, this, [this] {
        jobs_.cancel();
        loading_.clear();
        cache_.clear();
        waiting_.clear();
    });
}

QImage Thumbnails::of(const AlbumFace& face) {
    if (!album_.index())
        return {};
    return find({QByteArray::number(qint64{face.id}),
                 [index = album_.index(), id = face.id] { return fromJpeg(index->thumbnailOf(id)); }});
}

QImage Thumbnails::of(const AlbumPhoto& photo) {
    const auto read = [file = photo.files.front(), isVideo = photo.isVideo] {
        constexpr int side = 320;
        const cv::Mat pixels =
            isVideo ? FrameReader(file).at(1).pixels : loadPhoto(file, [](cv::Size size) {
                                                           return std::max(size.width, size.height) / double{side};
                                                       }).pixels;
        return toImage(pixels, QSize(pixels.cols, pixels.rows).scaled(side, side, Qt::KeepAspectRatio));
    };
    const auto* fingerprint =
        reinterpret_cast<const char*>(photo.fingerprint.data()); // so an edited file gets a new key
    return find({photo.files.front().c_str() + QByteArray(fingerprint, std::ssize(photo.fingerprint)), read});
}

QImage Thumbnails::find(Job job) {
    if (const QImage* known = cache_.object(job.first))
        return *known;
    // The oldest requests have been scrolled past, and are dropped.
    constexpr std::size_t mostWaiting = 1000;
    if (!loading_.contains(job.first) && std::ranges::find(waiting_, job.first, &Job::first) == waiting_.end())
        waiting_.push_back(std::move(job));
    if (waiting_.size() > mostWaiting)
        waiting_.pop_front();
    loadNext();
    return {};
}

void Thumbnails::loadNext() {
    if (waiting_.empty() || loading_.size() >= mostAtOnce)
        return;
    const Job job = std::move(waiting_.back());
    waiting_.pop_back();
    loading_.insert(job.first);
    // An unreadable thumbnail stays blank; opening its photo says why.
    const auto keep = [this, key = job.first](const QImage& image) {
        loading_.remove(key);
        cache_.insert(key, new QImage(image), std::max<qsizetype>(image.sizeInBytes(), 1000));
        loadNext();
        Q_EMIT loaded();
    };
    jobs_.run(job.second, keep, [keep](const Error&) { keep({}); });
}

} // namespace mien
