#pragma once

#include "app/commands.h"
#include "vision/gallery/gallery_watcher.h"
#include "vision/library/tagging.h"

namespace mien {

struct Grouped {
    std::shared_ptr<const Album> album;
    std::vector<FaceGroup> groups; ///< without the ignored faces
    bool hasUnreadable = false;
};

/// Throws Error unless each is a folder.
void requireFolders(const std::vector<std::string>& paths);

/// Shows its progress, and tells of what it can't read.
Grouped scanAndGroup(const SharedOptions& shared, const FolderOptions& options, const Analyzer& analyzer,
                     GalleryWatcher& gallery);

/// The people whom the tags in a folder name.
Import readTaggedFolder(const SharedOptions& shared, const std::string& folder);

} // namespace mien
