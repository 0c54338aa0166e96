#include "vision/faces/quality.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

struct QualityLimits {
    float size;
    float darkest;
    float brightest;
    float yaw;
    float pitch;
    float sharpness;
    float structure;
};

Flaw firstFlaw(const Face& face, const QualityLimits& required) {
    if (face.quality.size < required.size)
        return Flaw::TooSmall;
    if (face.quality.brightness < required.darkest)
        return Flaw::TooDark;
    if (face.quality.brightness > required.brightest)
        return Flaw::TooBright;
    if (std::abs(face.pose.yaw) > required.yaw || std::abs(face.pose.pitch) > required.pitch)
        return Flaw::Turned;
    return face.quality.sharpness < required.sharpness || face.quality.structure < required.structure ? Flaw::Blurred
                                                                                                      : Flaw::None;
}

/// The root mean square of the second differences, 3 pixels apart, in the direction in which that is least.
double leastDetail(const cv::Mat& grey) {
    cv::Mat levels;
    grey.convertTo(levels, CV_32F);
    const cv::Rect inner(4, 4, grey.cols - 8, grey.rows - 8);
    double least = INFINITY;
    for (const cv::Point step : {cv::Point(3, 0), {3, 1}, {2, 2}, {1, 3}, {0, 3}, {-1, 3}, {-2, 2}, {-3, 1}})
        least = std::min(least, cv::norm(levels(inner + step) + levels(inner - step), 2 * levels(inner)) / inner.width);
    return least;
}

} // namespace

Quality measureQuality(const cv::Mat& chip, float size) {
    // Brows to mouth, at half size: that ignores the background, and most sensor noise.
    cv::Mat grey;
    cv::cvtColor(chip(cv::Rect(31, 30, 88, 88)), grey, cv::COLOR_BGR2GRAY);
    cv::resize(grey, grey, {}, 0.5, 0.5, cv::INTER_AREA);
    cv::Mat detail;
    cv::Laplacian(grey, detail, CV_16S);

    cv::Scalar brightness;
    cv::Scalar contrast;
    cv::meanStdDev(grey, brightness, contrast);
    const double detailLevel = cv::norm(detail) / grey.cols;
    return {size, static_cast<float>(detailLevel / (contrast[0] + 1)), static_cast<float>(brightness[0]),
            static_cast<float>(leastDetail(grey) / (contrast[0] + 1))};
}

Flaw flawForNaming(const Face& face) {
    return firstFlaw(
        face,
        {.size = 40, .darkest = 12, .brightest = 250, .yaw = 48, .pitch = 35, .sharpness = 0.15F, .structure = 0.35F});
}

Flaw flawForEnrolling(const Face& face) {
    return firstFlaw(
        face,
        {.size = 90, .darkest = 40, .brightest = 235, .yaw = 28, .pitch = 20, .sharpness = 0.22F, .structure = 0.45F});
}

} // namespace mien
