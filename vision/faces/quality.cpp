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
    return face.quality.sharpness < required.sharpness ? Flaw::Blurred : Flaw::None;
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
    return {size, static_cast<float>(detailLevel / (contrast[0] + 1)), static_cast<float>(brightness[0])};
}

Flaw flawForNaming(const Face& face) {
    return firstFlaw(face, {.size = 40, .darkest = 12, .brightest = 250, .yaw = 55, .pitch = 45, .sharpness = 0.15F});
}

Flaw flawForEnrolling(const Face& face) {
    return firstFlaw(face, {.size = 90, .darkest = 40, .brightest = 235, .yaw = 35, .pitch = 30, .sharpness = 0.22F});
}

} // namespace mien
