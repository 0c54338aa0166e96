#include "vision/faces/picture.h"

#include "vision/error.h"

#include <opencv2/imgproc.hpp>

namespace mien {

Picture::Picture(const cv::Mat& pixels) : halvings_{pixels} {
    if (pixels.empty() || pixels.type() != CV_8UC3)
        throw Error("The picture has no 8-bit colour pixels.");
    while (std::min(halvings_.back().cols, halvings_.back().rows) >= 16) {
        const cv::Size half = halvings_.back().size() / 2;
        cv::Mat halved;
        cv::resize(halvings_.back()(cv::Rect({}, half * 2)), halved, half, 0, 0, cv::INTER_AREA);
        halvings_.push_back(halved);
    }
}

Picture Picture::turned(int quarterTurns) const {
    Picture picture = *this;
    picture.quarterTurns_ = (quarterTurns_ + quarterTurns) % 4;
    return picture;
}

cv::Point2f Picture::unturned(cv::Point2f point) const {
    cv::Size2f sides = size();
    for (int turn = 0; turn < quarterTurns_; ++turn) {
        point = {point.y, sides.width - point.x};
        std::swap(sides.width, sides.height);
    }
    return point;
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
    for (int turn = 0; turn < quarterTurns_; ++turn)
        step = {step.y, -step.x};
    // Bilinear sampling still takes in every pixel at a step of two.
    constexpr double longestStep = 2;
    std::size_t level = 0;
    for (; level + 1 < halvings_.size() && cv::norm(step) > longestStep; ++level) {
        corner /= 2;
        step /= 2;
    }
    const cv::Point2f down(-step.y, step.x);
    const cv::Point2f first = corner + (step + down) / 2 - cv::Point2f(0.5F, 0.5F);

    // warpAffine addresses its source with 16 bits, so it is given only the part that it reads.
    const cv::Point2f across = step * size.width;
    const cv::Point2f along = down * size.height;
    const auto [left, right] =
        std::minmax({first.x, first.x + across.x, first.x + along.x, first.x + across.x + along.x});
    const auto [top, bottom] =
        std::minmax({first.y, first.y + across.y, first.y + along.y, first.y + across.y + along.y});
    const cv::Rect reach(cv::Point(cvFloor(left), cvFloor(top)), cv::Point(cvFloor(right) + 1, cvFloor(bottom) + 1));
    const cv::Rect part = (reach - cv::Point(1, 1) + cv::Size(3, 3)) & cv::Rect({}, halvings_[level].size());
    if (part.empty())
        return cv::Mat::zeros(size, CV_8UC3);

    const cv::Point2f origin = first - cv::Point2f(part.tl());
    cv::Mat result;
    cv::warpAffine(halvings_[level](part), result, cv::Matx23f(step.x, down.x, origin.x, step.y, down.y, origin.y),
                   size, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                   border == Border::Black ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE);
    return result;
}

} // namespace mien
