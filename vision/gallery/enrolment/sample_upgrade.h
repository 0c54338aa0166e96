#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/base/progress.h"
#include "vision/gallery/gallery_watcher.h"

// A sample or stranger stored by another version of Mien may lack the descriptor of a model in use. Upgrading computes
// it from the crop. Until then, and always in a read-only gallery, matching uses the descriptors that exist.
namespace mien {

/// Upgrades up to `most` samples, and returns how many. Stores them in batches, so the next call resumes after a cancel
/// or a kill. Throws Error.
int upgradeSamples(const Analyzer& analyzer, GalleryWatcher& gallery, int most, const Progress& progress = {});

/// Upgrades samples on one background thread whenever any need it. The arguments must outlive the thread.
[[nodiscard]] std::jthread keepSamplesUpgraded(const Analyzer& analyzer, GalleryWatcher& gallery);

} // namespace mien
