#pragma once

#include <opencv2/core.hpp>

namespace mien {

/// When each part of a video's picture last changed. Slow changes add up until they count.
class ChangeMap {
public:
    /// `cell` is the side of the grid's cells in pixels. If the grid's size changes, every cell counts as changed.
    void add(const cv::Mat& pixels, int cell);

    /// Counts the frames from 1.
    int frame() const { return frame_; }
    /// The bounds, in pixels, of the places in `part` where enough has changed since `frame` to be a face of `faceSide`
    /// pixels. Empty if there are none.
    cv::Rect2f changedIn(const cv::Rect2f& part, int frame, float faceSide) const;

private:
    cv::Mat_<cv::Vec3s> reference_; ///< each cell's summed colour when it last changed
    cv::Mat_<int> changedAt_;
    cv::Size2f cell_;
    int frame_ = 0;
    int lastChange_ = 0;
};

} // namespace mien
