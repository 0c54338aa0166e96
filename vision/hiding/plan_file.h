#pragma once

#include "vision/base/destination.h"
#include "vision/base/progress.h"
#include "vision/hiding/cover_plan.h"
#include "vision/media/source.h"

#include <filesystem>

// Plans as JSON, in the format that docs/command-line.md gives. All of these throw Error.
namespace mien {

constexpr const char* planExtension = ".mienplan";
constexpr int planVersion = 2;
constexpr std::array<const char*, 4> trackKindNames{"face", "drawn", "failed", "head"};
// The bits of a key's sixth number.
constexpr int seenFlag = 1;
constexpr int pinnedFlag = 2;

struct SavedPlan {
    CoverPlan plan;
    std::filesystem::path subject; ///< the photo or video, resolved against the plan's folder
};

SavedPlan readPlan(const std::filesystem::path& file);
void writePlan(const Destination& destination, const SavedPlan& saved);

/// Refuses a plan whose fingerprint isn't the file's.
void requirePlanFor(const std::string& address, const CoverPlan& plan, const Progress& progress = {});
/// Refuses a plan whose picture size or track times don't fit the file's first frame.
void requirePlanFits(const std::string& address, const CoverPlan& plan, const Frame& first);
/// Refuses a plan that doesn't end at the time of the file's last frame.
void requirePlanEndsAt(const std::string& address, const CoverPlan& plan, const Frame& last);

} // namespace mien
