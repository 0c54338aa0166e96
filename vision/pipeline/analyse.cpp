#include "vision/pipeline/analyse.h"

#include "vision/media/photos/photo.h"
#include "vision/media/streams/urls.h"
#include "vision/pipeline/pipeline.h"
#include "vision/pipeline/seam.h"
#include "vision/recognition/naming.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace mien {

FrameResult analyseStill(const Analyzer& analyzer, const Frame& frame, const AnalysisSettings& settings,
                         const std::stop_token& stop) {
    const Seam seam(frame, settings);
    std::vector<Face> faces;
    analyzer.inArena([&] {
        // Cancelling a group cuts short every parallel loop within it.
        tbb::task_group group;
        const std::stop_callback cancel(stop, [&] { group.cancel(); });
        if (group.run_and_wait([&] { faces = analyzer.analyse(seam.widened(frame.pixels), settings); }) ==
            tbb::canceled)
            throw Cancelled();
    });

    FrameResult result;
    result.frame = frame;
    result.settings = settings;
    const SearchPolicy policy(settings, analyzer, frame.pixels.size(), Medium::Photo);
    for (Face& face : faces) {
        if (face.detection.score >= policy.detector->scores().face)
            result.faces.push_back(std::move(face));
        else
            result.doubtful.push_back(face.detection);
    }
    seam.restore(result);
    if (settings.matcher)
        nameFaces(result.faces, *settings.matcher, settings.strictness);
    return result;
}

void analysePhotos(const Analyzer& analyzer, std::span<const std::filesystem::path> photos,
                   const AnalysisSettings& settings, const std::function<void(PhotoResult)>& sink,
                   const Progress& progress) {
    std::size_t started = 0;
    double finished = 0;
    const auto take = [&](tbb::flow_control& flow) {
        if (started == photos.size() || progress.stop.stop_requested())
            flow.stop();
        return started++;
    };
    const auto analyse = [&](std::size_t index) -> PhotoResult {
        const std::filesystem::path& file = photos[index];
        try {
            Photo photo = loadPhoto(file);
            // Isolated, or a thread that waits within one photo would start on more, and hold them all in memory.
            FrameResult result =
                tbb::this_task_arena::isolate([&] { return analyseStill(analyzer, {photo.pixels}, settings); });
            return {file, result.frame.pixels.size(), std::move(result.faces), {}, std::move(photo.warnings)};
        } catch (const std::exception& exception) {
            return {.file = file, .error = Error::naming(withoutCredentials(file), exception)};
        }
    };
    const auto finish = [&](PhotoResult result) {
        sink(std::move(result));
        progress.report(++finished / static_cast<double>(photos.size()));
    };
    analyzer.inArena([&] {
        tbb::parallel_pipeline(std::size_t{4} * analyzer.cores(),
                               tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, take) &
                                   tbb::make_filter<std::size_t, PhotoResult>(tbb::filter_mode::parallel, analyse) &
                                   tbb::make_filter<PhotoResult, void>(tbb::filter_mode::serial_in_order, finish));
    });
}

void analyseSource(const Analyzer& analyzer, Source& source, const AnalysisSettings& settings, const ResultSink& sink,
                   const std::stop_token& stop) {
    if (source.info().kind == SourceKind::Photo) {
        if (const std::optional<Frame> frame = source.read(stop))
            sink(analyseStill(analyzer, *frame, settings, stop));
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
