#pragma once

#include "vision/privacy/cover_plan.h"
#include "vision/privacy/hiding.h"

namespace mien {

/// Hides the faces in one source's frames as they come. One thread at a time may use it.
class Redactor {
public:
    /// The frame's own pixels, or a copy with faces hidden. A frame may come again, and then only that time counts.
    cv::Mat redact(const FrameResult& result, const Visibility& visibility) {
        const Frame& frame = result.frame;
        if (!visibility.hidesFaces)
            return frame.pixels;
        // A frame from before hiding was switched on is hidden whole, which needn't spread to those after it.
        if (result.settings.forHiding)
            plan_.add(result, visibility);
        else
            plan_ = {};
        plan_.forgetOutside(frame.seconds - CoverPlan::bridgeSeconds, frame.seconds);
        return hidden(frame.pixels, plan_.regionsAt(frame));
    }

private:
    CoverPlan plan_;
};

} // namespace mien
