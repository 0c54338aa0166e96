#pragma once

#include "vision/media/source.h"

#include <deque>

namespace mien {

/// Random access to the frames of a photo or video. Caches recent frames, so that stepping back is quick. All members
/// throw Error, though not for a video that is only cut short.
class FrameReader {
public:
    explicit FrameReader(const std::string& file) : source_(openSource(file)) {}

    double duration() const { return source_->info().duration; }

    /// The first frame at or after `seconds`, or else the last frame.
    Frame at(double seconds) { return cache_[load(seconds)]; }
    /// The frame after `at(seconds)` or, with a negative `direction`, before it. Stops at either end of the file.
    Frame step(double seconds, int direction);

private:
    std::size_t load(double seconds);
    void restartAt(double seconds);
    bool readNext();

    std::unique_ptr<Source> source_;
    std::deque<Frame> cache_; ///< consecutive, up to the source's position
    double knownFrom_ = 0;    ///< the cache lacks no frame from this time on
    bool hasEnded_ = false;
};

} // namespace mien
