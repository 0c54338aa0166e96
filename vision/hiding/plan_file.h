#pragma once

#include "vision/base/destination.h"
#include "vision/base/progress.h"
#include "vision/hiding/cover_plan.h"
#include "vision/media/source.h"

#include <filesystem>

// Plans as JSON, in the format that docs/command-line.md gives. All of these throw Error.
namespace mien {

constexpr const char* planExtension = ".mienplan";
constexpr int planVersion = 1;
constexpr std::array<const char*, 3> trackKindNames{"face", "drawn", "failed"};
// The bits of a key's sixth number.
constexpr int seenFlag = 1;
constexpr int pinnedFlag = 2;

struct SavedPlan {
    CoverPlan plan;
    std::filesystem::path subject; ///< where its photo or video was, going from the plan
};

SavedPlan readPlan(const std::filesystem::path& file);
void writePlan(const Destination& destination, const SavedPlan& saved);

/// Refuses a plan for another file.
void requirePlanFor(const std::string& address, const CoverPlan& plan, const Progress& progress = {});
/// Refuses a plan whose covers would miss that file's picture, given its first frame.
void requirePlanFits(const std::string& address, const CoverPlan& plan, const Frame& first);
/// The same, given its last.
void requirePlanEndsAt(const std::string& address, const CoverPlan& plan, const Frame& last);

} // namespace mien
