#pragma once

#include "vision/pipeline/pipeline.h"
#include "vision/progress.h"

#include <set>

namespace mien {

struct BlurRequest {
    std::filesystem::path input;
    std::filesystem::path output;
    std::set<std::int64_t> keptPeople = {};
    AnalysisSettings settings = {}; ///< for its matcher, strictness and smallest face
};

/// Writes a photo or video with the faces hidden, and returns warnings for the user. A video is read twice: first to
/// find the faces, so that they can be hidden from before they were found. Throws Error, and then writes nothing.
std::vector<Error> blurFile(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress = {});

} // namespace mien
