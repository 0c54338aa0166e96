#pragma once

#include "vision/faces/detector.h"
#include "vision/gallery/matcher.h"
#include "vision/sources/source.h"

namespace mien {

struct AnalysisSettings {
    Analyses analyses = {};
    int minFace = 0; ///< in the input's pixels; 0 suits its size
    /// Video: the whole search and every analysis on every frame.
    bool everyFrame = false;
    /// For hiding faces: the whole search on every frame, for smaller faces and at lower thresholds.
    bool wary = false;
    std::shared_ptr<const Matcher> matcher = {}; ///< null names nobody
    Strictness strictness = Strictness::Balanced;

    Detector::Thresholds thresholds() const { return wary ? Detector::wary : Detector::usual; }
};

/// A frame with what was found in it, so that an overlay can only be drawn on the frame that it belongs to.
struct FrameResult {
    Frame frame;
    AnalysisSettings settings; ///< those it was analysed with, which may have changed since
    std::int64_t index = 0;    ///< counts the frames that were analysed
    std::vector<Face> faces;
    std::vector<cv::Rect2f> doubtful; ///< what might be a face, but isn't shown as one
    std::optional<Error> error;       ///< then there are no faces
};

} // namespace mien
