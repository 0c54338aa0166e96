#include "vision/pipeline/analyse.h"

#include "vision/progress.h"

#include <tbb/task_group.h>

namespace mien {

FrameResult analyseStill(const Analyzer& analyzer, const Frame& frame, const AnalysisSettings& settings,
                         const std::stop_token& stop) {
    // However large the photo, a face that could be recognised must be found to be hidden.
    const int minFace = settings.wary && settings.minFace == 0 ? 20 : settings.minFace;
    std::vector<Face> faces;
    // Cancelling a group cuts short every parallel loop within it.
    tbb::task_group group;
    const std::stop_callback cancel(stop, [&] { group.cancel(); });
    if (group.run_and_wait([&] {
            faces = analyzer.analyse(frame.pixels, settings.analyses, minFace, settings.thresholds());
        }) == tbb::canceled)
        throw Cancelled();

    FrameResult result;
    result.frame = frame;
    result.settings = settings;
    for (Face& face : faces) {
        if (face.detection.score >= Detector::usual.confirm)
            result.faces.push_back(std::move(face));
        else
            result.doubtful.push_back(face.detection.box);
    }
    if (settings.matcher)
        nameFaces(result.faces, *settings.matcher, settings.strictness);
    return result;
}

void analyseSource(const Analyzer& analyzer, Source& source, const AnalysisSettings& settings,
                   const Pipeline::Sink& sink, const std::stop_token& stop) {
    if (source.info().kind == SourceKind::Photo) {
        if (const std::optional<Frame> frame = source.read(stop))
            sink(analyseStill(analyzer, *frame, settings));
        return;
    }
    Pipeline pipeline(analyzer, source.info().isLive() ? Pipeline::Policy::DropStale : Pipeline::Policy::KeepAll, sink);
    try {
        while (std::optional<Frame> frame = source.read(stop))
            pipeline.submit(std::move(*frame), settings);
    } catch (...) {
        pipeline.drain();
        throw;
    }
    pipeline.drain();
}

} // namespace mien
