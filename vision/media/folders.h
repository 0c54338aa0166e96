#pragma once

#include "vision/base/progress.h"

#include <filesystem>
#include <optional>

namespace mien {

/// Whether an input names a folder. "demo" is always the demo.
bool isFolder(const std::string& address);

struct FolderListing {
    std::vector<std::filesystem::path> files;
    /// Warnings about what was skipped: videos, unsupported pictures, links that lead nowhere, and marked folders.
    std::vector<Error> passedOver = {};
    std::vector<std::filesystem::path> videos = {};  ///< only from `libraryBelow`
    std::vector<std::filesystem::path> leftOut = {}; ///< files and folders that were skipped on purpose

    /// Throws Error, saying what was passed over, if there are no files.
    void requirePhotos(const std::filesystem::path& folder) const;
};

/// The photos in and below a folder, sorted by the bytes of their names. Hidden files and a NAS's own folders are
/// skipped. A folder is entered once, and under its own path rather than a link's. An unreadable file with a photo's
/// extension, or a folder that can't be listed, is included, so that reading it reports the cause. Throws Cancelled.
FolderListing photosBelow(const std::filesystem::path& folder, const std::stop_token& stop = {});

/// Like `photosBelow`, but includes videos and skips the folder `leftOut`. Throws Error if there are no files.
FolderListing mediaBelow(const std::filesystem::path& folder, const std::filesystem::path& leftOut = {});

/// Like `photosBelow`, but lists the videos apart, and skips `leftOut` and what other photo tools' marker files
/// exclude. Unless it `wantsVideos`, they also count as passed over.
FolderListing libraryBelow(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& leftOut,
                           bool wantsVideos, const std::stop_token& stop = {});

} // namespace mien
