#include "vision/tracking/change_map.h"

#include "vision/base/opencv_geometry.h"
#include "vision/tracking/tuning.h"

namespace mien {

void ChangeMap::add(const cv::Mat& pixels, int cell) {
    const cv::Size cells(std::max(pixels.cols / cell, 1), std::max(pixels.rows / cell, 1));
    ++frame_;
    cell_ = {static_cast<float>(pixels.cols) / static_cast<float>(cells.width),
             static_cast<float>(pixels.rows) / static_cast<float>(cells.height)};
    const bool isComparable = pixels.type() == CV_8UC3;
    if (cells != reference_.size() || !isComparable) {
        reference_ = cv::Mat_<cv::Vec3s>(cells, cv::Vec3s());
        changedAt_ = cv::Mat_<int>(cells, frame_);
        lastChange_ = frame_;
    }
    if (!isComparable)
        return;

    // The sum of four scattered pixels halves a sensor's noise, and reads little of the picture.
    const int limit = 3 * (4 * tuning.changeLevels) * (4 * tuning.changeLevels);
    const std::ptrdiff_t right = std::ptrdiff_t{3} * cvFloor(cell_.width / 2);
    for (int y = 0; y < cells.height; ++y) {
        const int top = cvFloor(static_cast<float>(y) * cell_.height);
        const uchar* const upper = pixels.ptr(top);
        const uchar* const lower = pixels.ptr(top + cvFloor(cell_.height / 2));
        cv::Vec3s* const before = reference_[y];
        int* const changedAt = changedAt_[y];
        for (int x = 0; x < cells.width; ++x) {
            const std::ptrdiff_t left = std::ptrdiff_t{3} * static_cast<int>(static_cast<float>(x) * cell_.width);
            cv::Vec3s now;
            int change = 0;
            for (int channel = 0; channel < 3; ++channel) {
                const std::ptrdiff_t at = left + channel;
                now[channel] = static_cast<short>(upper[at] + upper[at + right] + lower[at] + lower[at + right]);
                change += (now[channel] - before[x][channel]) * (now[channel] - before[x][channel]);
            }
            if (change > limit || changedAt[x] == frame_) {
                before[x] = now;
                changedAt[x] = lastChange_ = frame_;
            }
        }
    }
}

cv::Rect2f ChangeMap::changedIn(const cv::Rect2f& part, int frame, float faceSide) const {
    const cv::Rect asked(cv::Point(cvFloor(part.x / cell_.width), cvFloor(part.y / cell_.height)),
                         cv::Point(cvCeil(part.br().x / cell_.width), cvCeil(part.br().y / cell_.height)));
    const cv::Rect cells = asked & cv::Rect({}, changedAt_.size());
    if (cells.empty() || lastChange_ <= frame)
        return {};
    const int window = std::max(cvRound(faceSide / cell_.width), 1);
    cv::Mat share;
    cv::blur(changedAt_(cells) > frame, share, {window, window}, {-1, -1}, cv::BORDER_CONSTANT);
    const cv::Rect middles = cv::boundingRect(share >= 255 * tuning.changedShareOfFace);
    if (middles.empty())
        return {};
    const cv::Rect2f changed =
        (middles + cells.tl() - cv::Point(window, window) / 2 + cv::Size(window, window)) & cells;
    return {changed.x * cell_.width, changed.y * cell_.height, changed.width * cell_.width,
            changed.height * cell_.height};
}

} // namespace mien
