#pragma once

#include "tests/support/scenes.h"
#include "vision/faces/geometry.h"
#include "vision/pipeline/frame_result.h"

#include <opencv2/imgproc.hpp>

// Frames with made-up results, for hiding without any network.
namespace mien::test {

const cv::Size pictureSize(480, 240);
const cv::Size2f faceSize(40, 48);
constexpr PersonId ada = 1;

/// Blotches, which are never alike for two seeds.
inline cv::Mat texture(cv::Size size, int seed) {
    cv::Mat pixels(size / 6, CV_8UC3);
    cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, 60, 256);
    cv::resize(pixels, pixels, size, 0, 0, cv::INTER_CUBIC);
    return pixels;
}

using Motion = std::function<cv::Point2f(int frame)>;

inline cv::Point2f standing(int /*frame*/) {
    return {200, 100};
}

/// A head in front of a wall. The letter says what is made of it: f a stranger, k certainly Ada, n only named Ada,
/// v Ada's track but unverified, s a stranger on her track, r that stranger on a new track, q a profile on the
/// stranger's, p a face in profile, d a doubtful face, t a trace of one, b the back of the head, e a failure, u a frame
/// that wasn't searched for hiding, and a dot nothing. A capital has another head, and a space none.
inline FrameResult frameOf(int index, char letter, const Motion& motion = standing) {
    FrameResult result;
    result.settings = {.describesEveryFrame = true, .forHiding = letter != 'u'};
    const cv::Rect2f box(motion(index), faceSize);
    result.frame = {texture(pictureSize, 1), index / 30.0};
    if (const cv::Rect part = cv::Rect(box) & cv::Rect({}, pictureSize); letter != ' ' && !part.empty())
        texture(faceSize, std::isupper(letter) != 0 ? 3 : 2)(part - cv::Rect(box).tl())
            .copyTo(result.frame.pixels(part));
    letter = static_cast<char>(std::tolower(letter));
    if (letter == 'd' || letter == 't')
        result.doubtful = {{.box = box, .confidence = letter == 'd' ? 0.3F : 0.1F}};
    if (letter == 'b')
        result.doubtful = {{.box = box,
                            .head = box - cv::Point2f(10, 20) + cv::Size2f(30, 20),
                            .confidence = 0.9F,
                            .showsFace = false}};
    if (letter == 'e')
        result.error = Error("Failed.");
    if (std::string_view("fknvpsqr").find(letter) == std::string_view::npos)
        return result;
    Face& face = result.faces.emplace_back();
    face.detection = {.box = box, .score = 0.99F, .confidence = 1};
    face.track = letter == 'f' || letter == 'q' ? 2 : letter == 'r' ? 3 : 1;
    face.isUnverified = letter == 'v';
    face.descriptors = syntheticDescriptors(letter == 's' || letter == 'r' ? 2 : 1);
    face.quality = {100, 1, 128};
    face.pose.yaw = letter == 'p' || letter == 'q' ? 80 : 0;
    if (letter == 'k' || letter == 'n')
        face.identity = {.person = ada, .name = "Ada", .isCertain = letter == 'k'};
    return result;
}

/// # if the head is black, a dot if it is untouched, and else a question mark.
inline char verdictOn(const cv::Mat& copy, const Frame& frame, const Motion& motion) {
    const cv::Rect head =
        cv::Rect(boxAround(motion(cvRound(frame.seconds * 30)) + cv::Point2f(faceSize) / 2, faceSize * 0.7F)) &
        cv::Rect({}, pictureSize);
    if (head.empty())
        return ' ';
    return cv::norm(copy(head)) == 0 ? '#' : cv::norm(copy(head), frame.pixels(head)) == 0 ? '.' : '?';
}

} // namespace mien::test
