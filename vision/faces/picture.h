#pragma once

#include "vision/faces/geometry.h"
#include "vision/faces/resampling.h"

namespace mien {

/// The size of the rotated picture's bounding box.
cv::Size sizeInView(cv::Size picture, View view);

/// An 8-bit BGR picture with its pyramid of halvings, so that any part can be shrunk cheaply and without aliasing. It
/// shares the pixels, which must not change afterwards. Positions are in the coordinates of its view.
class Picture {
public:
    /// Throws Error unless the pixels are 8-bit BGR.
    explicit Picture(const cv::Mat& pixels);

    /// A picture with grey crops, for tracking motion. The networks can't use it.
    static Picture ofGrey(const cv::Mat& grey);

    /// The original pixels, whatever the view.
    const cv::Mat& pixels() const { return halvings_.front(); }
    cv::Size size() const { return sizeInView(pixels().size(), view_); }

    /// Another view of the same pixels, without a copy.
    Picture seenIn(View view) const;
    View view() const { return view_; }
    /// Map a point from this view to `pixels`, and back.
    cv::Point2f unturned(cv::Point2f point) const;
    cv::Point2f turned(cv::Point2f point) const;

    /// The square as `side` x `side` pixels.
    cv::Mat crop(const Square& square, int side, Border border = Border::Black) const;

    /// A part of the picture resized by `scale`. `part` is in the resized pixels, and is black outside the picture.
    cv::Mat scaledPart(float scale, const cv::Rect& part) const;

private:
    Picture() = default;

    void halve();
    cv::Mat sample(cv::Point2f corner, cv::Point2f step, cv::Size size, Border border) const;

    std::vector<cv::Mat> halvings_;
    View view_;
};

} // namespace mien
