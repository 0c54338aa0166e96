#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/library/photo_index.h"

namespace mien {

struct ScanReport {
    std::size_t files = 0;
    std::size_t analysed = 0;
    std::vector<Error> unreadable = {}; ///< each names its file
    std::optional<Error> passedOver = {};
};

/// Of the files that are new or changed. Called from any thread, one at a time.
using ScanProgress = std::function<void(std::size_t done, std::size_t due)>;

/// Brings an index up to date with its folder, on background threads. Of `settings`, only the search counts, which must
/// be the same in each scan of one index. What is done is stored every second, and when it throws Cancelled. Throws
/// Error if the folder has no photos. With a `gallery`, it heeds the corrections in that one's other folders, keeps out
/// whoever is erased meanwhile, and finds those again who were erased and have enrolled anew.
ScanReport scanFolder(PhotoIndex& index, const Analyzer& analyzer, const AnalysisSettings& settings = {},
                      const std::stop_token& stop = {}, const ScanProgress& onProgress = {},
                      const std::filesystem::path& gallery = {});

} // namespace mien
