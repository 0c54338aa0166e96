#pragma once

#include "ui/video/overlay.h"
#include "vision/pipeline/frame_result.h"

namespace mien {

/// A frame as the user is to see it.
struct ViewFrame {
    FrameResult result;
    cv::Mat pixels; ///< the frame's own, or a copy with faces hidden
    OverlayStyle style;
};

using ViewFramePtr = std::shared_ptr<const ViewFrame>;

} // namespace mien
