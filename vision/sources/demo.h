#pragma once

#include "vision/sources/live_source.h"

namespace mien {

/// The two public-domain portraits of the demo, 320x400: Eileen Collins, then Grace Hopper.
std::array<cv::Mat, 2> demoPortraits();

/// Draws a portrait onto `canvas` with its middle at `centre`.
void drawPortrait(cv::Mat& canvas, const cv::Mat& portrait, cv::Point2f centre, double scale, double degrees = 0);

/// The portraits drifting about a 1280x720 picture, 30 times a second.
Connection connectToDemo(const std::stop_token& stop);

} // namespace mien
