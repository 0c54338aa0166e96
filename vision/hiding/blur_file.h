#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/base/progress.h"
#include "vision/hiding/cover_plan.h"
#include "vision/media/copy_writer.h"

#include <set>

// A video is read twice, so that a face can be hidden even in frames before it was first detected. `findCovers`,
// `renderCovers` and `blurFile` throw Error, and then write nothing.
namespace mien {

struct BlurRequest {
    std::filesystem::path input;
    Destination output;
    std::set<PersonId> keptPeople = {};
    AnalysisSettings settings = {}; ///< for its matcher, strictness, detector and smallest face
    CoverStyle style = {};
    bool tellsPeopleApart = false; ///< even if nobody is kept, so that a track can be shown afterwards
    Subtitles subtitles = Subtitles::LeftOut;
};

/// The settings with which the request's faces are searched for.
AnalysisSettings hidingSettings(const BlurRequest& request);

struct BlurResult {
    CoverPlan plan;
    std::vector<Error> warnings = {};
    std::optional<std::map<int, Descriptors>> faces = {}; ///< by track, from a search. They are never saved
};

/// The first pass. Warns of parts of the file that weren't read.
BlurResult findCovers(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress = {});

/// The second pass: writes and finishes the copy. Warns of what wasn't read, was hidden whole, or couldn't be kept.
std::vector<Error> renderCovers(const CoverPlan& plan, const std::filesystem::path& input, CopyWriter& copy,
                                const Progress& progress = {});

/// Both passes, for a photo or video.
BlurResult blurFile(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress = {});

} // namespace mien
