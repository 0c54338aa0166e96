#pragma once

#include "vision/faces/geometry.h"
#include "vision/faces/resampling.h"

namespace mien {

/// A slanted view takes in the corners.
cv::Size sizeInView(cv::Size picture, View view);

/// An 8-bit BGR picture with its successive halvings, so that any part can be shrunk cheaply and without aliasing.
/// It shares the pixels, which nobody may change afterwards.
class Picture {
public:
    /// Throws Error unless the pixels are 8-bit BGR.
    explicit Picture(const cv::Mat& pixels);

    /// One whose crops are grey, for following things rather than for the networks.
    static Picture ofGrey(const cv::Mat& grey);

    /// As they were given, whatever the view.
    const cv::Mat& pixels() const { return halvings_.front(); }
    cv::Size size() const { return sizeInView(pixels().size(), view_); }

    /// Another view of the same pixels, without a copy.
    Picture seenIn(View view) const;
    View view() const { return view_; }
    /// Where a point of this view is in `pixels`, and the reverse.
    cv::Point2f unturned(cv::Point2f point) const;
    cv::Point2f turned(cv::Point2f point) const;

    /// The square as `side` x `side` pixels.
    cv::Mat crop(const Square& square, int side, Border border = Border::Black) const;

    /// A part of the picture as it is at `scale`. The part may reach outside it, where it is black.
    cv::Mat scaledPart(float scale, const cv::Rect& part) const;

private:
    Picture() = default;

    void halve();
    cv::Mat sample(cv::Point2f corner, cv::Point2f step, cv::Size size, Border border) const;

    std::vector<cv::Mat> halvings_;
    View view_;
};

} // namespace mien
