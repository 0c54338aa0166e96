#pragma once

#include "vision/privacy/cover_plan.h"
#include "vision/progress.h"

#include <filesystem>

// Plans as JSON, in the format that docs/command-line.md gives. All of these throw Error.
namespace mien {

constexpr const char* planExtension = ".mienplan";

struct SavedPlan {
    CoverPlan plan;
    std::filesystem::path subject; ///< where its photo or video was, going from the plan
};

SavedPlan readPlan(const std::filesystem::path& file);
void writePlan(const std::filesystem::path& file, const SavedPlan& saved);

/// Of all the bytes of a photo or video, so that it may be renamed but not changed.
std::string fingerprintOf(const std::string& address, const Progress& progress = {});

/// Refuses a plan for another file.
void requirePlanFor(const std::string& address, const CoverPlan& plan, const Progress& progress = {});

} // namespace mien
