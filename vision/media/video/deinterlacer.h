#pragma once

#include "vision/media/video/ffmpeg.h"

#include <deque>

namespace mien {

/// Deinterlaces with a delay of one frame. Until the first interlaced frame, frames pass straight through.
class Deinterlacer {
public:
    void push(ffmpeg::Owned<AVFrame> frame);
    /// Lets out the frame that waits for its successor.
    void flush();
    /// Null if none is ready.
    ffmpeg::Owned<AVFrame> pull();

private:
    void start(const AVFrame& frame);
    void collect();

    ffmpeg::Owned<AVFilterGraph> graph_;
    AVFilterContext* input_ = nullptr;
    AVFilterContext* output_ = nullptr;
    std::string layout_;
    std::deque<ffmpeg::Owned<AVFrame>> ready_;
};

} // namespace mien
