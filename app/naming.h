#pragma once

#include "app/commands.h"
#include "vision/analysis/analyzer.h"
#include "vision/gallery/gallery_watcher.h"

namespace mien {

/// Loads the gallery. Throws Error if it can't be read, and warns if `--gallery` names a missing file.
std::shared_ptr<const GalleryState> openForNaming(GalleryWatcher& gallery, const SharedOptions& options);

/// The matcher for naming faces in files, once older samples have been brought up to date. Null if nobody is enrolled.
std::shared_ptr<const Matcher> upgradedMatcher(const Analyzer& analyzer, GalleryWatcher& gallery);

} // namespace mien
