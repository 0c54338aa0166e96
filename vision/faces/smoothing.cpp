#include "vision/faces/smoothing.h"

#include <numeric>

namespace mien {
namespace {

/// A gap of `tolerance` is closed at once. The lag that remains is at most a quarter of it.
template <typename Point>
Point stepAcross(Point gap, float tolerance, double seconds) {
    const float urgency = static_cast<float>(cv::norm(gap)) / std::max(tolerance, 1e-3F);
    return gap * std::min(1.0F, easing(seconds, 0.3) + urgency);
}

template <typename Points>
Points smoothedPoints(Points shown, const Points& measured, double seconds) {
    using Point = typename Points::value_type;
    const float size = levelSquare(measured, 1).side;
    const auto centre = [](const Points& points) {
        return std::accumulate(points.begin(), points.end(), Point()) / static_cast<int>(points.size());
    };
    // The whole face's movement is measured at every point, so it needs less damping than one point's.
    const Point move = stepAcross(centre(measured) - centre(shown), 0.01F * size, seconds);
    for (std::size_t i = 0; i < shown.size(); ++i)
        shown[i] = shown[i] + move + stepAcross(measured[i] - shown[i] - move, 0.03F * size, seconds);
    return shown;
}

} // namespace

cv::Rect2f smoothed(const cv::Rect2f& shown, const cv::Rect2f& measured, double seconds) {
    const cv::Point2f move = stepAcross(centreOf(measured) - centreOf(shown), 0.1F * measured.height, seconds);
    const cv::Point2f growth = stepAcross(cv::Point2f(measured.size() - shown.size()), 0.3F * measured.height, seconds);
    return boxAround(centreOf(shown) + move, shown.size() + cv::Size2f(growth));
}

Landmarks smoothed(const Landmarks& shown, const Landmarks& measured, double seconds) {
    return smoothedPoints(shown, measured, seconds);
}

std::vector<cv::Point3f> smoothed(const std::vector<cv::Point3f>& shown, const std::vector<cv::Point3f>& measured,
                                  double seconds) {
    return smoothedPoints(shown, measured, seconds);
}

float smoothed(float shown, float measured, float tolerance, double seconds) {
    return shown + stepAcross(cv::Point2f(measured - shown, 0), tolerance, seconds).x;
}

} // namespace mien
