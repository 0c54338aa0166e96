#include "vision/tracking/change_map.h"

#include "vision/tracking/tuning.h"

#include <opencv2/imgproc.hpp>

namespace mien {

void ChangeMap::add(const cv::Mat& pixels, int cell) {
    // The mean of four scattered pixels halves a sensor's noise, and reads little of the picture.
    const cv::Size cells(std::max(pixels.cols / cell, 1), std::max(pixels.rows / cell, 1));
    cv::Mat colours;
    cv::resize(pixels, colours, cells * 2, 0, 0, cv::INTER_NEAREST);
    cv::resize(colours, colours, cells, 0, 0, cv::INTER_AREA);
    ++frame_;
    cell_ = {static_cast<float>(pixels.cols) / static_cast<float>(cells.width),
             static_cast<float>(pixels.rows) / static_cast<float>(cells.height)};
    if (colours.size() != reference_.size() || colours.type() != CV_8UC3 || reference_.type() != CV_8UC3) {
        reference_ = colours;
        changedAt_ = cv::Mat_<int>(cells, frame_);
        return;
    }
    const auto* now = colours.ptr<cv::Vec3b>();
    auto* before = reference_.ptr<cv::Vec3b>();
    for (int i = 0; i < cells.area(); ++i) {
        const cv::Vec3i change = cv::Vec3i(now[i]) - cv::Vec3i(before[i]);
        if (change.dot(change) > 3 * tuning.changeLevels * tuning.changeLevels) {
            before[i] = now[i];
            changedAt_(i) = frame_;
        }
    }
}

cv::Rect2f ChangeMap::changedIn(const cv::Rect2f& part, int frame, float faceSide) const {
    const cv::Rect asked(cv::Point(cvFloor(part.x / cell_.width), cvFloor(part.y / cell_.height)),
                         cv::Point(cvCeil(part.br().x / cell_.width), cvCeil(part.br().y / cell_.height)));
    const cv::Rect cells = asked & cv::Rect({}, changedAt_.size());
    if (cells.empty())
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
