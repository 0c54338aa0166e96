#pragma once

#include "vision/media/photos/colour.h"
#include "vision/media/video/ffmpeg.h"

#include <array>

namespace mien {

/// Makes a track's decoded frames look as a player shows them: upright BGR in sRGB with square pixels, over white
/// where they are transparent.
class FrameConverter {
public:
    FrameConverter(AVFormatContext& format, AVStream& track);

    /// Must be called for every frame: a rotation that a frame states applies until another frame states one.
    void updateOrientation(const AVFrame& frame);

    /// Empty if the frame's pixel format can't be converted.
    cv::Mat convert(AVFrame& frame);

private:
    void configure(const AVFrame& frame, int width);

    AVFormatContext& format_;
    AVStream& track_;
    int orientation_;
    std::array<int, 8> key_{};
    ffmpeg::Owned<SwsContext> scaler_;
    bool hasAlpha_ = false;
    SignalColours colours_{AVCOL_PRI_BT709, AVCOL_TRC_BT709};
};

} // namespace mien
