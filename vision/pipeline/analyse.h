#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/base/progress.h"
#include "vision/pipeline/frame_result.h"

namespace mien {

/// Analyses one picture that has no frames before or after it. Throws Cancelled soon after `stop` is requested.
FrameResult analyseStill(const Analyzer& analyzer, const Frame& frame, const AnalysisSettings& settings,
                         const std::stop_token& stop = {});

/// Has no pixels, which would fill the memory while results wait to be delivered in order.
struct PhotoResult {
    std::filesystem::path file;
    cv::Size size = {};
    std::vector<Face> faces = {};
    std::optional<Error> error = {}; ///< names the file; then there are no faces
    std::vector<Error> warnings = {};
};

/// Analyses several photos at a time. `sink` gets them in order, one at a time, on any thread. Once `progress` is
/// cancelled, only the photos that have been started follow.
void analysePhotos(const Analyzer& analyzer, std::span<const std::filesystem::path> photos,
                   const AnalysisSettings& settings, const std::function<void(PhotoResult)>& sink,
                   const Progress& progress = {});

/// Analyses a source to its end, or until `stop`. If reading throws, the frames read so far still reach the sink.
/// Stopping a photo throws Cancelled.
void analyseSource(const Analyzer& analyzer, Source& source, const AnalysisSettings& settings, const ResultSink& sink,
                   const std::stop_token& stop);

} // namespace mien
