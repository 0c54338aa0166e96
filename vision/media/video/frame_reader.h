#pragma once

#include "vision/media/source.h"

#include <deque>

namespace mien {

/// The frames of a photo or video, in any order. It keeps those near the last one, so that stepping back is quick.
/// All members throw Error, though not for a video that is only cut short.
class FrameReader {
public:
    explicit FrameReader(const std::string& file) : source_(openSource(file)) {}

    double duration() const { return source_->info().duration; }

    /// The first frame at or after that time, or else the last of all.
    Frame at(double seconds) { return near_[load(seconds)]; }
    /// The frame after or, with a negative `direction`, before that one. At either end it is the same.
    Frame step(double seconds, int direction);

private:
    std::size_t load(double seconds);
    void restartAt(double seconds);
    bool readOn();

    std::unique_ptr<Source> source_;
    std::deque<Frame> near_; ///< consecutive, up to the source's position
    double knownFrom_ = 0;   ///< no frame is missing from that time on
    bool hasEnded_ = false;
};

} // namespace mien
