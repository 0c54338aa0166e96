#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/base/progress.h"
#include "vision/gallery/gallery_watcher.h"

// A sample or a kept stranger that another Mien stored may lack the descriptor of a model in use, which is then
// computed from its crop. Until then, and for good in a read-only gallery, it is matched by the descriptors that it
// has.
namespace mien {

/// Completes up to `most` samples. It stores them as it goes, so after a cancel or a kill it goes on where it was.
/// Returns how many it completed. Throws Error.
int upgradeSamples(const Analyzer& analyzer, GalleryWatcher& gallery, int most, const Progress& progress = {});

/// Does that in the background, on one core, whenever the gallery has such samples. The arguments must outlive it.
[[nodiscard]] std::jthread keepSamplesUpgraded(const Analyzer& analyzer, GalleryWatcher& gallery);

} // namespace mien
