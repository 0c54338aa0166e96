#include "vision/pipeline/seam.h"

#include "vision/faces/geometry.h"

namespace mien {

cv::Mat Seam::widened(const cv::Mat& pixels) const {
    if (strip_ == 0)
        return pixels;
    cv::Mat wide;
    cv::copyMakeBorder(pixels, wide, 0, 0, strip_, strip_, cv::BORDER_WRAP | cv::BORDER_ISOLATED);
    return wide;
}

void Seam::restore(FrameResult& result) const {
    if (strip_ == 0)
        return;
    const cv::Point2f shift(static_cast<float>(strip_), 0);
    const cv::Point2f turn(static_cast<float>(width_), 0);
    std::vector<cv::Rect2f> boxes;
    const auto move = [&](Detection& found) {
        boxes.push_back(found.box -= shift);
        found.head -= shift;
        for (cv::Point2f& point : found.points)
            point -= shift;
    };
    for (Face& face : result.faces) {
        move(face.detection);
        for (cv::Point2f& point : face.landmarks ? std::span<cv::Point2f>(*face.landmarks) : std::span<cv::Point2f>())
            point -= shift;
        face.eyes.reset();
    }
    std::ranges::for_each(result.doubtful, move);

    // While the seam cuts a face, its left copy stays, so that it doesn't jump from side to side.
    const auto isSpare = [&](const cv::Rect2f& box) {
        return box.br().x <= 0 || box.x >= turn.x || std::ranges::any_of(boxes, [&](const cv::Rect2f& other) {
                   return other.br().x > 0 && intersectionOverUnion(other + turn, box) > 0.4F;
               });
    };
    std::erase_if(result.faces, [&](const Face& face) { return isSpare(face.detection.box); });
    std::erase_if(result.doubtful, [&](const Detection& found) { return isSpare(found.box); });
}

} // namespace mien
