#pragma once

#include "ui/playback/overlay.h"
#include "vision/pipeline/frame_result.h"

namespace mien {

/// A frame as the user is to see it.
struct ViewFrame {
    FrameResult result;
    cv::Mat pixels; ///< the frame's own, a copy with faces hidden, or a later frame's while the analysis lags
    OverlayStyle style;
    Clock::time_point captured = result.frame.captured; ///< of `pixels`
    bool isStale = false; ///< its camera has stopped giving pictures, so it is grey and has no faces
};

using ViewFramePtr = std::shared_ptr<const ViewFrame>;

} // namespace mien
