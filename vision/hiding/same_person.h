#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/base/progress.h"
#include "vision/hiding/cover_plan.h"

#include <set>

namespace mien {

/// The user's decision to show or hide one person wherever they are.
struct PersonChoice {
    Descriptors face;
    std::string name; ///< if they are a kept person
    bool isVisible = false;

    /// The tracks that must change. Showing takes a certain match, and hiding only a near miss. `faces` is by track.
    std::set<int> tracksIn(const CoverPlan& plan, const std::map<int, Descriptors>& faces) const;
};

/// For a plan that was saved, and so has no descriptors: those of each track's portrait, where that is a good view.
/// Throws Error.
std::map<int, Descriptors> describeTracks(const Analyzer& analyzer, const CoverPlan& plan,
                                          const std::filesystem::path& file, const Progress& progress = {});

} // namespace mien
