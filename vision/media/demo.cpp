#include "vision/media/live_source.h"

#include "vision/base/locations.h"
#include "vision/base/opencv_geometry.h"
#include "vision/media/photos/photo.h"

namespace mien {
namespace {

cv::Mat backdrop() {
    cv::Mat pixels;
    cv::resize(cv::Mat_<cv::Vec3b>({2, 1}, {{74, 56, 44}, {36, 28, 24}}), pixels, {1280, 720});
    return pixels;
}

/// The portrait in BGRA, with round corners and a clear rim, which sampling turns into a smooth edge.
cv::Mat cardOf(const char* file) {
    constexpr float radius = 16;
    cv::Mat card;
    cv::cvtColor(loadPhoto(dataFolder() / "demo" / file).pixels, card, cv::COLOR_BGR2BGRA);
    const cv::Point2f middle(static_cast<float>(card.cols - 1) / 2, static_cast<float>(card.rows - 1) / 2);
    card.forEach<cv::Vec4b>([&](cv::Vec4b& pixel, const int* place) {
        const cv::Point2f offset = cv::Point2f(cv::Point(place[1], place[0])) - middle;
        const float beyond = std::hypot(std::max(std::abs(offset.x) - middle.x + radius, 0.0F),
                                        std::max(std::abs(offset.y) - middle.y + radius, 0.0F));
        pixel[3] = cv::saturate_cast<uchar>(255 * (radius - beyond));
    });
    return card;
}

void drawCard(cv::Mat& canvas, const cv::Mat& card, cv::Point2f centre, float scale, float degrees) {
    const cv::Rect part =
        cv::RotatedRect(centre, cv::Size2f(card.size()) * scale, degrees).boundingRect() & cv::Rect({}, canvas.size());
    const cv::Point2f middle = cv::Point2f(cv::Size2f(card.size())) / 2;
    cv::Matx23d transform = cv::getRotationMatrix2D_(middle, -degrees, scale);
    transform(0, 2) += centre.x - middle.x - static_cast<float>(part.x);
    transform(1, 2) += centre.y - middle.y - static_cast<float>(part.y);
    cv::Mat placed;
    cv::warpAffine(card, placed, transform, part.size());
    for (int y = 0; y < part.height; ++y) {
        auto* under = canvas.ptr<cv::Vec3b>(part.y + y, part.x);
        const auto* over = placed.ptr<cv::Vec4b>(y);
        for (int x = 0; x < part.width; ++x)
            for (int channel = 0; channel < 3; ++channel)
                under[x][channel] = (over[x][channel] * over[x][3] + under[x][channel] * (255 - over[x][3])) / 255;
    }
}

} // namespace

Connection connectToDemo(const std::stop_token& /*stop*/) {
    return [cards = std::array{cardOf("collins.jpg"), cardOf("tanguy.jpg")}, background = backdrop(),
            start = Clock::now()] {
        using Tick = std::chrono::duration<std::int64_t, std::ratio<1, 30>>;
        const Tick due = std::chrono::ceil<Tick>(Clock::now() - start);
        std::this_thread::sleep_until(start + due);
        const double t = std::chrono::duration<double>(due).count();
        cv::Mat canvas = background.clone();
        for (int i = 0; i < 2; ++i) {
            const double phase = t + 2.1 * i;
            const cv::Point2d centre(345 + 590 * i + 35 * std::sin(0.6 * phase), 360 + 22 * std::sin(0.83 * phase));
            drawCard(canvas, cards.at(i), centre, static_cast<float>(1.4 + 0.08 * std::sin(0.41 * phase)),
                     static_cast<float>(5 * std::sin(0.5 * phase)));
        }
        return canvas;
    };
}

} // namespace mien
