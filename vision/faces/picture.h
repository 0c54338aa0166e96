#pragma once

#include "vision/faces/geometry.h"

namespace mien {

/// What a crop shows beyond the picture.
enum class Border { Black, Repeated };

/// An 8-bit BGR picture with its successive halvings, so that any part can be shrunk cheaply and without aliasing.
/// It shares the pixels, which nobody may change afterwards.
class Picture {
public:
    /// Throws Error unless the pixels are 8-bit BGR.
    explicit Picture(const cv::Mat& pixels);

    /// As they were given, however the picture is turned.
    const cv::Mat& pixels() const { return halvings_.front(); }
    cv::Size size() const { return quarterTurns_ % 2 == 0 ? pixels().size() : cv::Size(pixels().rows, pixels().cols); }

    /// The picture as it is when turned clockwise, without a copy.
    Picture turned(int quarterTurns) const;
    /// Where a point of this picture is in `pixels`.
    cv::Point2f unturned(cv::Point2f point) const;

    /// The square as `side` x `side` pixels.
    cv::Mat crop(const Square& square, int side, Border border = Border::Black) const;

    /// A part of the picture as it is at `scale`. The part may reach outside it, where it is black.
    cv::Mat scaledPart(float scale, const cv::Rect& part) const;

private:
    cv::Mat sample(cv::Point2f corner, cv::Point2f step, cv::Size size, Border border) const;

    std::vector<cv::Mat> halvings_;
    int quarterTurns_ = 0;
};

} // namespace mien
