#include "vision/hiding/glimpse.h"

#include "vision/hiding/tuning.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

const cv::Size thumbnailSize(128, 96);

cv::Mat smallGreyOf(const cv::Mat& pixels, float scale) {
    cv::Mat grey;
    cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
    const cv::Size size(cv::Size2f(grey.size()) * scale);
    cv::resize(grey, grey, {std::max(size.width, 1), std::max(size.height, 1)}, 0, 0, cv::INTER_AREA);
    return grey;
}

/// 1 over a whole number, since such shrinking is quick.
float glimpseScale(cv::Size size) {
    return 1 / std::max(std::round(static_cast<float>(std::max(size.width, size.height)) /
                                   static_cast<float>(hiding.glimpseSide)),
                        1.0F);
}

double changeAfter(cv::Point shift, const cv::Mat& before, const cv::Mat& after) {
    const cv::Rect whole({}, thumbnailSize);
    const cv::Rect shared = whole & (whole + shift);
    return shared.area() < whole.area() / 3
               ? INFINITY
               : cv::norm(before(shared - shift), after(shared), cv::NORM_L1) / shared.area();
}

} // namespace

Glimpse::Glimpse(const Frame& frame)
    : seconds_(frame.seconds), size_(frame.pixels.size()), scale_(glimpseScale(size_)),
      grey_(Picture::ofGrey(smallGreyOf(frame.pixels, scale_))) {
    cv::resize(grey_.pixels(), thumbnail_, thumbnailSize * 4, 0, 0, cv::INTER_LINEAR);
    cv::resize(thumbnail_, thumbnail_, thumbnailSize, 0, 0, cv::INTER_AREA);
    thumbnail_.convertTo(thumbnail_, CV_32F);
}

cv::Mat Glimpse::crop(cv::Point2f centre, float side, int pixels) const {
    return grey_.crop({centre * scale_, side * scale_}, pixels, Border::Repeated);
}

double Glimpse::shareChangedSince(const Glimpse& other) const {
    constexpr double noiseLevels = 3;
    return cv::mean(cv::abs(thumbnail_ - other.thumbnail_) > noiseLevels)[0] / 255;
}

Glimpse::Move Glimpse::moveSince(const Glimpse& other) const {
    if (other.size_ != size_)
        return {.isCut = true};
    static const cv::Mat window = [] {
        cv::Mat weights;
        cv::createHanningWindow(weights, thumbnailSize, CV_32F);
        return weights;
    }();
    // If it were passed the window, phaseCorrelate would apply it to the thumbnails in place.
    const cv::Point2f shift = cv::phaseCorrelate(other.thumbnail_.mul(window), thumbnail_.mul(window));
    const double still = changeAfter({}, other.thumbnail_, thumbnail_);
    const double moved =
        cv::norm(shift) < thumbnailSize.width ? changeAfter(shift, other.thumbnail_, thumbnail_) : INFINITY;
    if (std::min(still, moved) > hiding.cutLevels)
        return {.isCut = true};
    if (moved > still)
        return {};
    return {{shift.x * static_cast<float>(size_.width) / static_cast<float>(thumbnailSize.width),
             shift.y * static_cast<float>(size_.height) / static_cast<float>(thumbnailSize.height)}};
}

} // namespace mien
