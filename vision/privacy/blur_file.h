#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/output/copy_writer.h"
#include "vision/privacy/cover_plan.h"
#include "vision/progress.h"

// A video is read twice: first to find the faces, so that they can be hidden from before they were found.
// All three throw Error, and then write nothing.
namespace mien {

struct BlurRequest {
    std::filesystem::path input;
    std::filesystem::path output;
    std::set<PersonId> keptPeople = {};
    AnalysisSettings settings = {}; ///< for its matcher, strictness and smallest face
};

/// Adds to `warnings` what wasn't read.
CoverPlan findCovers(const Analyzer& analyzer, const BlurRequest& request, std::vector<Error>& warnings,
                     const Progress& progress = {});

/// Writes the frames, and leaves finishing the copy to the caller. Returns whether anything was hidden.
bool renderCovers(const CoverPlan& plan, const std::filesystem::path& input, CopyWriter& copy,
                  const Progress& progress = {});

/// Both steps, for a photo or video. Returns warnings for the user.
std::vector<Error> blurFile(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress = {});

} // namespace mien
