#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/library/photo_index.h"

namespace mien {

struct ScanReport {
    std::size_t files = 0;
    std::size_t analysed = 0;
    std::vector<Error> unreadable = {}; ///< each names its file
    std::vector<Error> passedOver = {};
};

struct ScanScope {
    bool takesVideos = false;
    /// Folders to skip this time. Unlike those that the index leaves out, they keep what it has of them.
    std::vector<std::filesystem::path> skipped = {};
    bool onlyTagged = false; ///< skips photos without named regions
};

/// Counts only new and changed files. Called from any thread, one call at a time.
using ScanProgress = std::function<void(std::size_t done, std::size_t due)>;

/// Brings an index up to date with its folder, on background threads. Uses only the detector and `minFace` of
/// `settings`, which must be the same in every scan of one index. Stores its work every second, and before throwing
/// Cancelled. Throws Error if the folder has no photos. With a `gallery`, it applies the corrections from that
/// gallery's other folders, keeps out people who are erased meanwhile, and restores erased people who enrolled again.
ScanReport scanFolder(PhotoIndex& index, const Analyzer& analyzer, const AnalysisSettings& settings = {},
                      const std::stop_token& stop = {}, const ScanProgress& onProgress = {},
                      const std::filesystem::path& gallery = {}, const ScanScope& scope = {});

} // namespace mien
