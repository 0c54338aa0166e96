#include "vision/faces/picture.h"

#include "vision/base/error.h"

#include <opencv2/imgproc.hpp>

#include <numbers>

namespace mien {

namespace {

cv::Point2f rotated(cv::Point2f step, int eighthTurns) {
    constexpr float slant = std::numbers::sqrt2_v<float> / 2;
    constexpr std::array<float, 8> cosines{1, slant, 0, -slant, -1, -slant, 0, slant};
    const float cosine = cosines.at((eighthTurns + 8) % 8);
    const float sine = cosines.at((eighthTurns + 14) % 8);
    return {cosine * step.x - sine * step.y, sine * step.x + cosine * step.y};
}

cv::Point2f middleOf(cv::Size size) {
    return cv::Point2f(cv::Size2f(size)) / 2;
}

/// Shadows get five times their contrast, and what was bright is washed out.
const cv::Mat& brighteningCurve() {
    static const cv::Mat curve = [] {
        cv::Mat values(1, 256, CV_8U);
        for (int level = 0; level < 256; ++level)
            values.at<uchar>(level) = cv::saturate_cast<uchar>(255 * (1 - std::exp(-5.0 * level / 255)));
        return values;
    }();
    return curve;
}

} // namespace

cv::Size sizeInView(cv::Size picture, View view) {
    const cv::Point2f across = rotated({static_cast<float>(picture.width), 0}, view.eighthTurns);
    const cv::Point2f down = rotated({0, static_cast<float>(picture.height)}, view.eighthTurns);
    return {cvCeil(std::abs(across.x) + std::abs(down.x)), cvCeil(std::abs(across.y) + std::abs(down.y))};
}

Picture::Picture(const cv::Mat& pixels) : halvings_{pixels} {
    if (pixels.empty() || pixels.type() != CV_8UC3)
        throw Error("The picture has no 8-bit colour pixels.");
    halve();
}

Picture Picture::ofGrey(const cv::Mat& grey) {
    Picture picture;
    picture.halvings_ = {grey};
    picture.halve();
    return picture;
}

void Picture::halve() {
    while (std::min(halvings_.back().cols, halvings_.back().rows) >= 16) {
        const cv::Size half = halvings_.back().size() / 2;
        cv::Mat halved;
        cv::resize(halvings_.back()(cv::Rect({}, half * 2)), halved, half, 0, 0, cv::INTER_AREA);
        halvings_.push_back(halved);
    }
}

Picture Picture::seenIn(View view) const {
    Picture picture = *this;
    picture.view_ = view;
    return picture;
}

cv::Point2f Picture::unturned(cv::Point2f point) const {
    if (view_.eighthTurns == 0)
        return point;
    return middleOf(pixels().size()) + rotated(point - middleOf(size()), -view_.eighthTurns);
}

cv::Point2f Picture::turned(cv::Point2f point) const {
    return middleOf(size()) + rotated(point - middleOf(pixels().size()), view_.eighthTurns);
}

cv::Mat Picture::crop(const Square& square, int side, Border border) const {
    const cv::Point2f corner = square.at(0, 0);
    return sample(corner, (square.at(1, 0) - corner) / side, {side, side}, border);
}

cv::Mat Picture::scaledPart(float scale, const cv::Rect& part) const {
    return sample(cv::Point2f(part.tl()) / scale, {1 / scale, 0}, part.size(), Border::Black);
}

/// `step` leads from one pixel of the result to the next on its right.
cv::Mat Picture::sample(cv::Point2f corner, cv::Point2f step, cv::Size size, Border border) const {
    corner = unturned(corner);
    step = rotated(step, -view_.eighthTurns);

    // Bilinear sampling still takes in every pixel at a step of two.
    constexpr double longestStep = 2;
    std::size_t level = 0;
    for (; level + 1 < halvings_.size() && cv::norm(step) > longestStep; ++level) {
        corner /= 2;
        step /= 2;
    }
    const cv::Point2f down(-step.y, step.x);
    const cv::Point2f first = corner + (step + down) / 2 - cv::Point2f(0.5F, 0.5F);
    cv::Mat result = resample(halvings_[level], first, step, size, border);
    if (view_.isBrightened)
        cv::LUT(result, brighteningCurve(), result);
    return result;
}

} // namespace mien
