#include "vision/watch/upright_check.h"

#include <opencv2/imgproc.hpp>
#include <tbb/task_arena.h>

namespace mien {

void UprightCheck::restart() {
    votes_ = {};
    isSettled_ = false;
    last_.release();
}

int UprightCheck::add(const cv::Mat& pixels, double seconds) {
    constexpr double side = 400;
    constexpr int minFace = 30;
    constexpr double changedLevels = 20;
    if (isSettled_ || pixels.empty() || std::abs(seconds - lookedAt_) < 0.45)
        return 0;
    lookedAt_ = seconds;
    const double scale = std::min(side / std::max(pixels.cols, pixels.rows), 1.0);
    const cv::Size size(std::max(cvRound(pixels.cols * scale), 1), std::max(cvRound(pixels.rows * scale), 1));
    cv::Mat small;
    cv::resize(pixels, small, size);
    // What doesn't move, such as a magazine on a table, gets no more than one vote.
    if (last_.size() == size && cv::norm(small, last_, cv::NORM_INF) < changedLevels)
        return 0;
    last_ = small;

    const FaceDetector& detector = analyzer_.detector("mtcnn");
    std::array<float, 4> best{};
    // Isolated, since this runs in a graph, whose other work must not be taken on meanwhile.
    tbb::this_task_arena::isolate([&] {
        for (int quarters = 0; quarters < 4; ++quarters) {
            const Picture picture(Framing{quarters}.applyTo(small));
            const std::vector<Detection> faces =
                detector.search(picture, detector.plan(picture.size(), minFace), Sensitivity::Usual);
            best.at(quarters) = faces.empty() ? 0 : faces.front().score;
        }
    });
    const std::size_t quarters = likeliest(best);
    if (best.at(quarters) < detector.scores().certain)
        return 0;
    constexpr int enough = 3;
    isSettled_ = ++votes_.at(quarters) >= (quarters == 0 ? 2 * enough : enough + 2 * votes_[0]);
    return isSettled_ ? static_cast<int>(quarters) : 0;
}

Error adviceToTurn(const std::string& camera, int quarterTurns) {
    return quarterTurns == 2 ? Error("Faces keep appearing upside down at %1, so visitors are missed.", {camera})
                             : Error("Faces keep appearing sideways at %1, so visitors are missed.", {camera});
}

} // namespace mien
