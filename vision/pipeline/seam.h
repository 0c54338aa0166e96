#pragma once

#include "vision/pipeline/frame_result.h"

namespace mien {

/// For hiding, a 360° picture is searched with a strip of its other side added at the left and the right, so that a
/// face across the seam is whole.
class Seam {
public:
    Seam(const Frame& frame, const AnalysisSettings& settings)
        : width_(frame.pixels.cols), strip_(frame.wrapsAround && settings.forHiding ? width_ / 10 : 0) {}

    /// Any other picture is returned as it is.
    cv::Mat widened(const cv::Mat& pixels) const;

    /// Moves what was found in the widened picture to its place in the frame, and drops what was found twice.
    void restore(FrameResult& result) const;

private:
    int width_;
    int strip_;
};

} // namespace mien
