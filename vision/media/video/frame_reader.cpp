#include "vision/media/video/frame_reader.h"

namespace mien {
namespace {

constexpr double timeSlack = 5e-4;
constexpr std::size_t nearBytes = std::size_t{192} << 20;

} // namespace

bool FrameReader::readOn() {
    std::optional<Frame> frame;
    try {
        frame = hasEnded_ ? std::nullopt : source_->read({});
    } catch (const ReadInPart&) {
        // The search has told of it.
    }
    hasEnded_ = !frame;
    if (!frame)
        return false;
    near_.push_back(*frame);
    while (near_.size() > std::max<std::size_t>(nearBytes / (3 * frame->pixels.total()), 2)) {
        knownFrom_ = near_.front().seconds + 2 * timeSlack;
        near_.pop_front();
    }
    return true;
}

void FrameReader::restartAt(double seconds) {
    near_.clear();
    hasEnded_ = false;
    source_->seek(knownFrom_ = std::max(seconds, 0.0));
}

std::size_t FrameReader::load(double seconds) {
    constexpr double quickerToReadOn = 1;
    seconds = std::max(seconds, 0.0);
    const double position = near_.empty() ? knownFrom_ : near_.back().seconds;
    if (source_->info().kind == SourceKind::Video &&
        (seconds < knownFrom_ - timeSlack || (seconds > position + quickerToReadOn && !hasEnded_)))
        restartAt(seconds);
    for (double back = 1;; back *= 4) {
        while ((near_.empty() || near_.back().seconds < seconds - timeSlack) && readOn()) {
        }
        if (!near_.empty())
            break;
        if (knownFrom_ == 0)
            throw Error("%1 has no video that Mien can decode.", {source_->info().name});
        restartAt(seconds - back);
    }
    const auto found = std::ranges::lower_bound(near_, seconds - timeSlack, {}, &Frame::seconds);
    return std::min<std::size_t>(found - near_.begin(), near_.size() - 1);
}

Frame FrameReader::step(double seconds, int direction) {
    std::size_t index = load(seconds);
    const double own = near_[index].seconds;
    if (direction > 0)
        return index + 1 < near_.size() ? near_[index + 1] : (readOn(), near_.back());
    for (double back = 1; index == 0 && knownFrom_ > 0; back *= 4) {
        restartAt(own - back);
        while ((near_.empty() || near_.back().seconds < own - timeSlack) && readOn()) {
        }
        index = load(own);
    }
    return near_[index == 0 ? 0 : index - 1];
}

} // namespace mien
