#include "vision/sources/demo.h"

#include "vision/locations.h"
#include "vision/sources/photo.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

cv::Mat backdrop() {
    cv::Mat pixels;
    cv::resize(cv::Mat_<cv::Vec3b>({2, 1}, {{74, 56, 44}, {36, 28, 24}}), pixels, {1280, 720});
    return pixels;
}

} // namespace

std::array<cv::Mat, 2> demoPortraits() {
    return {loadPhoto(dataFolder() / "demo/collins.jpg").pixels, loadPhoto(dataFolder() / "demo/hopper.jpg").pixels};
}

void drawPortrait(cv::Mat& canvas, const cv::Mat& portrait, cv::Point2f centre, double scale, double degrees) {
    const cv::Size2f size = portrait.size();
    const cv::RotatedRect outline(centre, size * static_cast<float>(scale), static_cast<float>(degrees));
    const cv::Rect part = outline.boundingRect() & cv::Rect({}, canvas.size());
    if (part.empty())
        return;
    const double c = scale * std::cos(degrees * CV_PI / 180);
    const double s = scale * std::sin(degrees * CV_PI / 180);
    const cv::Point2d middle = cv::Point2d(portrait.size()) / 2;
    const cv::Point2d target = centre - cv::Point2f(part.tl());
    const cv::Matx23d transform(c, -s, target.x - c * middle.x + s * middle.y, s, c,
                                target.y - s * middle.x - c * middle.y);
    cv::warpAffine(portrait, canvas(part), transform, part.size(), cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
}

Connection connectToDemo(const std::stop_token& /*stop*/) {
    return [portraits = demoPortraits(), background = backdrop(), start = Clock::now()] {
        using Tick = std::chrono::duration<std::int64_t, std::ratio<1, 30>>;
        const Tick due = std::chrono::ceil<Tick>(Clock::now() - start);
        std::this_thread::sleep_until(start + due);
        const double t = std::chrono::duration<double>(due).count();
        cv::Mat canvas = background.clone();
        for (int i = 0; i < 2; ++i) {
            const double phase = t + 2.1 * i;
            const cv::Point2d centre(345 + 590 * i + 35 * std::sin(0.6 * phase), 360 + 22 * std::sin(0.83 * phase));
            drawPortrait(canvas, portraits.at(i), centre, 1.4 + 0.08 * std::sin(0.41 * phase),
                         5 * std::sin(0.5 * phase));
        }
        return canvas;
    };
}

} // namespace mien
