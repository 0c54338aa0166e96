#include "ui/editor/thumbnail_queue.h"

namespace mien {

QImage ThumbnailQueue::get(int key, Make make) {
    if (const QImage* image = images_[key])
        return *image;
    if (making_ != key) {
        wanted_.removeIf([key](const auto& request) { return request.first == key; });
        wanted_.emplaceBack(key, std::move(make));
        makeNext();
    }
    return {};
}

void ThumbnailQueue::forget(int key) {
    images_.remove(key);
    wanted_.removeIf([key](const auto& request) { return request.first == key; });
    isStale_ = isStale_ || making_ == key;
}

void ThumbnailQueue::clear() {
    images_.clear();
    wanted_.clear();
    jobs_.cancel();
    making_.reset();
}

void ThumbnailQueue::makeNext() {
    if (making_ || wanted_.isEmpty())
        return;
    const std::pair<int, Make> request = wanted_.takeLast();
    making_ = request.first;
    isStale_ = false;
    const auto adopt = [this, key = request.first](const QImage& image) {
        making_.reset();
        if (!isStale_)
            images_.insert(key, new QImage(image), image.sizeInBytes());
        Q_EMIT ready(key);
        makeNext();
    };
    jobs_.run(request.second, adopt, [adopt](const Error&) { adopt({}); }); // the canvas reports the error
}

} // namespace mien
