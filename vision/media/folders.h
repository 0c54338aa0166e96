#pragma once

#include "vision/base/progress.h"

#include <filesystem>
#include <optional>

namespace mien {

/// Whether an input names a folder. "demo" is always the demo.
bool isFolder(const std::string& address);

struct FolderListing {
    std::vector<std::filesystem::path> files;
    /// Says how many videos, and pictures in unsupported formats, are not among them.
    std::optional<Error> passedOver = {};
};

/// The photos in and below a folder, in the order of their names' bytes. Hidden files and a NAS's own folders are left
/// out, and a folder that several links lead to is entered once. A file that is named like a photo, or a folder that
/// can't be listed, is included even so: reading it will say what is wrong. Throws Cancelled.
FolderListing photosBelow(const std::filesystem::path& folder, const std::stop_token& stop = {});

/// The same with the videos, and without what is in the folder `leftOut`. Throws Error if there is nothing.
FolderListing mediaBelow(const std::filesystem::path& folder, const std::filesystem::path& leftOut = {});

} // namespace mien
