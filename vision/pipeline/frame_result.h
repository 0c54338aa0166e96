#pragma once

#include "vision/analysis/settings.h"
#include "vision/media/source.h"

namespace mien {

/// A frame with what was found in it, so that an overlay can only be drawn on the frame that it belongs to.
struct FrameResult {
    Frame frame;
    AnalysisSettings settings; ///< as used for this frame; the current settings may differ
    std::int64_t index = 0;    ///< counts the frames that were analysed
    std::vector<Face> faces;
    std::vector<Detection> doubtful; ///< what might be a face or is a head, but isn't shown as a face
    std::optional<Error> error;      ///< if set, there are no faces
};

/// Called with each result in order, one at a time, on any thread.
using ResultSink = std::function<void(FrameResult)>;

} // namespace mien
