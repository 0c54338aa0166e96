#pragma once

#include "vision/pipeline/pipeline.h"

namespace mien {

/// Analyses one picture that has no frames before or after it. Throws Cancelled soon after `stop` is requested.
FrameResult analyseStill(const Analyzer& analyzer, const Frame& frame, const AnalysisSettings& settings,
                         const std::stop_token& stop = {});

/// Analyses a source to its end, or until `stop`. The frames that were read reach the sink even if it then throws.
void analyseSource(const Analyzer& analyzer, Source& source, const AnalysisSettings& settings,
                   const Pipeline::Sink& sink, const std::stop_token& stop);

} // namespace mien
