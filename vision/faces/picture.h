#pragma once

#include "vision/faces/geometry.h"

namespace mien {

/// An 8-bit BGR picture with its successive halvings, so that any part can be shrunk cheaply and without aliasing.
/// It shares the pixels, which nobody may change afterwards.
class Picture {
public:
    /// Throws Error unless the pixels are 8-bit BGR.
    explicit Picture(const cv::Mat& pixels);

    const cv::Mat& pixels() const { return halvings_.front(); }
    cv::Size size() const { return pixels().size(); }

    /// The square as `side` x `side` pixels. What lies outside the picture is black.
    cv::Mat crop(const Square& square, int side) const;

    /// A part of the picture as it is at `scale`. The part may reach outside it, where it is black.
    cv::Mat scaledPart(float scale, const cv::Rect& part) const;

private:
    cv::Mat sample(cv::Point2f corner, cv::Point2f step, cv::Size size) const;

    std::vector<cv::Mat> halvings_;
};

} // namespace mien
