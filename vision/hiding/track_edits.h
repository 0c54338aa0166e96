#pragma once

#include "vision/base/progress.h"
#include "vision/hiding/cover_plan.h"

#include <filesystem>

// The user's corrections of a plan. None of them searches for faces.
namespace mien {

/// A box that was drawn on one frame, followed both ways until it leaves the picture, is lost, or the scene is cut.
/// Throws Error.
CoverTrack drawnTrack(const std::filesystem::path& file, double seconds, const cv::Rect2f& box,
                      const Progress& progress = {});

/// A drawn track, followed afresh from its box at that time as far as the neighbouring key frames. Beyond where the box
/// is lost, it stays as it was. Throws Error.
CoverTrack followedAgain(CoverTrack track, const std::filesystem::path& file, double seconds,
                         const Progress& progress = {});

/// With a key frame, at a time when the track is there. A drawn box's correction fades towards the neighbouring key
/// frames, and holds where there is none. That of a face that was found fades soon.
CoverTrack withKeyFrame(CoverTrack track, double seconds, const cv::Rect2f& box);

/// Cut off there or, if it isn't there at that time, drawn out to it with nothing cut. Nothing if none of it would be
/// left.
std::optional<CoverTrack> startingAt(CoverTrack track, double seconds);
std::optional<CoverTrack> endingAt(CoverTrack track, double seconds);

} // namespace mien
