#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/library/photo_index.h"

namespace mien {

/// Fills in what an index keeps of a photo. Throws Error or Cancelled.
void analyseInto(PhotoIndex::Entry& entry, const std::filesystem::path& file, const Analyzer& analyzer,
                 AnalysisSettings settings, const std::stop_token& stop);

} // namespace mien
