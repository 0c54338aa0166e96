#pragma once

#include <opencv2/core.hpp>

namespace mien {

/// When each part of a video's picture last changed. Slow changes add up until they count.
class ChangeMap {
public:
    /// `cell` is the side, in pixels, of the parts that are told apart. Another size of either changes everything.
    void add(const cv::Mat& pixels, int cell);

    /// Counts the frames from 1.
    int frame() const { return frame_; }
    /// Encloses the places in `part` of the picture where enough has changed after that frame to be a face of that
    /// side. Empty if there are none.
    cv::Rect2f changedIn(const cv::Rect2f& part, int frame, float faceSide) const;

private:
    cv::Mat_<cv::Vec3s> reference_; ///< each cell's summed colour when it last changed
    cv::Mat_<int> changedAt_;
    cv::Size2f cell_;
    int frame_ = 0;
    int lastChange_ = 0;
};

} // namespace mien
