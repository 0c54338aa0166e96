#pragma once

#include "vision/analysis/analyzer.h"

namespace mien {

/// Notices a camera that is mounted on its side or upside down. It looks twice a second while the picture changes, and
/// stops once it has seen which way up faces are.
class UprightCheck {
public:
    explicit UprightCheck(const Analyzer& analyzer) : analyzer_(analyzer) {}

    /// Returns, once, the clockwise quarter turns that would put the picture upright. Otherwise 0.
    int add(const cv::Mat& pixels, double seconds);
    /// The picture has been turned, so what was seen no longer holds.
    void restart();

private:
    const Analyzer& analyzer_;
    std::array<int, 4> votes_{};
    bool isSettled_ = false;
    double lookedAt_ = -INFINITY;
    cv::Mat last_;
};

/// Says how faces appear, for a picture that needs that many clockwise quarter turns.
Error adviceToTurn(const std::string& camera, int quarterTurns);

} // namespace mien
