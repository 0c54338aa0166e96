#include "vision/tracking/appearance.h"

#include "vision/tracking/tuning.h"

#include <opencv2/imgproc.hpp>

namespace mien {

cv::Mat appearanceOf(const Picture& picture, const Square& square) {
    cv::Mat grey;
    cv::cvtColor(picture.crop(square, tuning.appearanceSide), grey, cv::COLOR_BGR2GRAY);
    cv::Mat appearance;
    grey.convertTo(appearance, CV_32F, 1, -cv::mean(grey)[0]);
    cv::normalize(appearance, appearance);
    return appearance;
}

double changeBetween(const cv::Mat& before, const cv::Mat& after) {
    return before.empty() ? 1 : 1 - before.dot(after);
}

cv::Point2f moveTowards(const cv::Mat& appearance, const Picture& picture, const Square& square) {
    const cv::Mat_<float> wanted = appearance;
    const cv::Mat_<float> seen = appearanceOf(picture, square);
    cv::Matx22f slopes;
    cv::Vec2f pull;
    for (int y = 1; y < wanted.rows - 1; ++y) {
        for (int x = 1; x < wanted.cols - 1; ++x) {
            const cv::Vec2f slope((wanted(y, x + 1) - wanted(y, x - 1)) / 2, (wanted(y + 1, x) - wanted(y - 1, x)) / 2);
            slopes += slope * slope.t();
            pull += slope * (wanted(y, x) - seen(y, x));
        }
    }
    const cv::Vec2f move = slopes.inv() * pull / tuning.appearanceSide; // zero for a blank face
    return square.at(0.5F + move[0], 0.5F + move[1]) - square.centre;
}

} // namespace mien
