#include "vision/media/video/frame_reader.h"

namespace mien {
namespace {

constexpr double timeSlack = 5e-4;
constexpr std::size_t cacheBytes = std::size_t{192} << 20;

} // namespace

bool FrameReader::readNext() {
    std::optional<Frame> frame;
    try {
        frame = hasEnded_ ? std::nullopt : source_->read({});
    } catch (const IncompleteVideo&) {
        // The search for faces has already reported the damage.
    }
    hasEnded_ = !frame;
    if (!frame)
        return false;
    cache_.push_back(*frame);
    while (cache_.size() > std::max<std::size_t>(cacheBytes / (3 * frame->pixels.total()), 2)) {
        knownFrom_ = cache_.front().seconds + 2 * timeSlack;
        cache_.pop_front();
    }
    return true;
}

void FrameReader::restartAt(double seconds) {
    cache_.clear();
    hasEnded_ = false;
    source_->seek(knownFrom_ = std::max(seconds, 0.0));
}

std::size_t FrameReader::load(double seconds) {
    constexpr double longestReadAhead = 1;
    seconds = std::max(seconds, 0.0);
    const double position = cache_.empty() ? knownFrom_ : cache_.back().seconds;
    if (source_->info().kind == SourceKind::Video &&
        (seconds < knownFrom_ - timeSlack || (seconds > position + longestReadAhead && !hasEnded_)))
        restartAt(seconds);
    for (double back = 1;; back *= 4) {
        while ((cache_.empty() || cache_.back().seconds < seconds - timeSlack) && readNext()) {
        }
        if (!cache_.empty())
            break;
        if (knownFrom_ == 0)
            throw Error("%1 has no video that Mien can decode.", {source_->info().name});
        restartAt(seconds - back);
    }
    const auto found = std::ranges::lower_bound(cache_, seconds - timeSlack, {}, &Frame::seconds);
    return std::min<std::size_t>(found - cache_.begin(), cache_.size() - 1);
}

Frame FrameReader::step(double seconds, int direction) {
    std::size_t index = load(seconds);
    const double own = cache_[index].seconds;
    if (direction > 0)
        return index + 1 < cache_.size() ? cache_[index + 1] : (readNext(), cache_.back());
    for (double back = 1; index == 0 && knownFrom_ > 0; back *= 4) {
        restartAt(own - back);
        while ((cache_.empty() || cache_.back().seconds < own - timeSlack) && readNext()) {
        }
        index = load(own);
    }
    return cache_[index == 0 ? 0 : index - 1];
}

} // namespace mien
