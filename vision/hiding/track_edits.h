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

/// Follows a drawn track again from its box at `seconds`, as far as the neighbouring key frames. Beyond the point where
/// the box is lost, the track is unchanged. Throws Error.
CoverTrack followedAgain(CoverTrack track, const std::filesystem::path& file, double seconds,
                         const Progress& progress = {});

/// Adds a key frame, if the track exists at `seconds`. A drawn box's correction fades towards the neighbouring key
/// frames, and holds where there is none. A detected face's correction fades within `hiding.adjustmentSeconds`.
CoverTrack withKeyFrame(CoverTrack track, double seconds, const cv::Rect2f& box);

/// One track in place of several of one person or thing. It is hidden unless all were visible, and short gaps are
/// bridged. Empty if they are in two places at once, or if found and drawn tracks are mixed.
std::optional<CoverTrack> joinedTrack(std::vector<CoverTrack> tracks);

/// Trims the track at `seconds` or, if it has no box there, extends it to that time. Empty if nothing would be left.
std::optional<CoverTrack> startingAt(CoverTrack track, double seconds);
std::optional<CoverTrack> endingAt(CoverTrack track, double seconds);

} // namespace mien
