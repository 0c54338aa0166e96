#include "vision/privacy/hiding.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

/// A rectangle with rounded corners.
cv::Mat roundedMask(cv::Size size, int radius) {
    cv::Mat mask = cv::Mat::zeros(size, CV_8U);
    cv::rectangle(mask, cv::Rect(radius, 0, size.width - 2 * radius, size.height), 255, cv::FILLED);
    cv::rectangle(mask, cv::Rect(0, radius, size.width, size.height - 2 * radius), 255, cv::FILLED);
    for (const int x : {radius, size.width - 1 - radius})
        for (const int y : {radius, size.height - 1 - radius})
            cv::circle(mask, {x, y}, radius, 255, cv::FILLED);
    return mask;
}

} // namespace

cv::Mat hidden(const cv::Mat& pixels, const std::vector<cv::Rect2f>& regions) {
    cv::Mat result = pixels.clone();
    for (const cv::Rect2f& region : regions) {
        const cv::Rect whole(region);
        const cv::Rect part = whole & cv::Rect({}, pixels.size());
        if (part.empty())
            continue;
        cv::Mat wash;
        cv::resize(pixels(part), wash, {32, 48}, 0, 0, cv::INTER_NEAREST);
        cv::resize(wash, wash, {2, 3}, 0, 0, cv::INTER_AREA);
        cv::resize(wash, wash, part.size(), 0, 0, cv::INTER_LINEAR);
        const cv::Mat mask = roundedMask(whole.size(), std::min(whole.width, whole.height) / 4);
        wash.copyTo(result(part), mask(part - whole.tl()));
    }
    return result;
}

} // namespace mien
