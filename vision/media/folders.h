#pragma once

#include "vision/base/progress.h"

#include <filesystem>
#include <optional>

namespace mien {

/// Whether an input names a folder. "demo" is always the demo.
bool isFolder(const std::string& address);

struct FolderListing {
    std::vector<std::filesystem::path> files;
    /// A warning that counts the videos and unsupported pictures that were skipped.
    std::optional<Error> passedOver = {};
};

/// The photos in and below a folder, sorted by the bytes of their names. Hidden files and a NAS's own folders are
/// skipped, and a folder with several links to it is entered once. An unreadable file with a photo's extension, or a
/// folder that can't be listed, is included, so that reading it reports the cause. Throws Cancelled.
FolderListing photosBelow(const std::filesystem::path& folder, const std::stop_token& stop = {});

/// Like `photosBelow`, but includes videos and skips the folder `leftOut`. Throws Error if there are no files.
FolderListing mediaBelow(const std::filesystem::path& folder, const std::filesystem::path& leftOut = {});

} // namespace mien
