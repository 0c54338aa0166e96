#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "app/live_run.h"
#include "app/naming.h"
#include "ui/common/appearance.h"
#include "ui/playback/overlay.h"
#include "vision/base/csv.h"
#include "vision/media/copy_writer.h"
#include "vision/media/folders.h"
#include "vision/media/streams/urls.h"
#include "vision/pipeline/analyse.h"
#include "vision/study/face_row.h"

namespace mien {
namespace {

std::vector<SourceInfo> expandFolders(const std::vector<std::string>& addresses) {
    std::vector<SourceInfo> inputs;
    for (const std::string& address : addresses) {
        if (isFolder(address)) {
            const FolderListing listing = photosBelow(address);
            tell(listing.passedOver);
            if (listing.files.empty() && listing.passedOver.empty())
                tell(address + " has no photos.");
            for (const std::filesystem::path& photo : listing.files)
                inputs.push_back({SourceKind::Photo, photo});
        } else {
            inputs.push_back({kindOf(address), address});
        }
    }
    return inputs;
}

/// Analyses the inputs in order. A live input has no end, so it keeps running beside the later inputs.
Fields columnsFor(const Analyzer& analyzer, const AnalyzeOptions& options) {
    using Values = std::vector<float>;
    Fields fields = options.mesh ? analyzer.fields() : without(analyzer.fields(), Analysis::Mesh);
    if (options.liveness)
        fields.push_back({Analysis::Liveness, "live", Field::Kind::Number,
                          [](const Face& face) { return face.liveness ? Values{face.liveness->score} : Values(); }});
    return fields;
}

class AnalyzeRun {
public:
    AnalyzeRun(const SharedOptions& shared, const AnalyzeOptions& options)
        : shared_(shared), options_(options),
          analyzer_({.expressionModel = shared.expressionModel,
                     .recognition = options.descriptors ? availableRecognitionModels() : recognitionModels()}),
          live_(analyzer_, shared), inputs_(expandFolders(options.inputs)) {}

    int run() {
        if (options_.render == standardOutput)
            throw Error("--render can't go to standard output, which has the results.");
        if (!options_.render.empty() && inputs_.size() != 1)
            throw Error("--render takes one photo or video, not %1.", {std::to_string(inputs_.size())});
        if (std::ranges::none_of(inputs_, &SourceInfo::isLive))
            upgradedMatcher(analyzer_, live_.gallery());
        if (options_.csv)
            print(csv_.header(!std::ranges::all_of(inputs_, isAscii, &SourceInfo::name) ||
                              !live_.gallery().state()->hasOnlyAsciiNames()));
        while (done_ < inputs_.size() && !live_.stop().stop_requested()) {
            if (inputs_[done_].kind == SourceKind::Photo && options_.render.empty())
                analyseRunOfPhotos();
            else
                analyseOne(inputs_[done_]);
        }
        live_.finish();
        if (done_ < inputs_.size())
            tell("Interrupted.");
        return failed_ || done_ < inputs_.size() ? 1 : 0;
    }

private:
    AnalysisSettings settings() {
        AnalysisSettings settings = shared_.settings();
        settings.analyses.set(Analysis::Eyes, options_.eyes)
            .set(Analysis::Mesh, options_.mesh)
            .set(Analysis::Liveness, options_.liveness);
        settings.everyFrame = options_.everyFrame;
        settings.describesBothSides = options_.descriptors;
        settings.matcher = live_.gallery().state()->matcher;
        return settings;
    }

    void fail(const std::string& source, const std::exception& exception, bool printsLine = true) {
        const Error error = Error::naming(source, exception);
        if (printsLine && !options_.csv)
            print(errorJson(source, error));
        tell(error.what());
        failed_ = true;
    }

    void showProgress(double partOfCurrent) {
        bar_.show((static_cast<double>(done_) + partOfCurrent) / static_cast<double>(inputs_.size()));
    }

    void analyseRunOfPhotos() {
        std::vector<std::filesystem::path> photos;
        for (std::size_t next = done_; next < inputs_.size() && inputs_[next].kind == SourceKind::Photo; ++next)
            photos.emplace_back(inputs_[next].name);
        AnalysisSettings chosen = settings();
        chosen.analyses.set(Analysis::Recognition, options_.descriptors || chosen.matcher);
        const auto report = [&](const PhotoResult& photo) {
            tell(photo.warnings);
            if (photo.error)
                fail(photo.file, *photo.error);
            else if (options_.csv)
                print(csv_.lines(photo.file, photo.faces, 0, 0));
            else
                print(photoJson(photo, {analyzer_.fields(), options_.descriptors, options_.liveness}));
            ++done_;
            showProgress(0);
        };
        analysePhotos(analyzer_, photos, chosen, report, {.stop = live_.stop()});
    }

    void report(const std::string& name, const FrameResult& result) {
        print(options_.csv ? csv_.lines(name, result.faces, result.index, result.frame.seconds)
                           : frameJson(name, result, {analyzer_.fields(), options_.descriptors, options_.liveness}));
        if (result.error)
            fail(name, *result.error, false);
        if (rendering_) {
            const OverlayStyle style{.layers = {.mesh = options_.mesh},
                                     .fields = analyzer_.fields(),
                                     .marksStrangers = result.settings.matcher != nullptr};
            rendering_->write(result.frame, withOverlay(result.frame.pixels, result.faces, style));
        }
    }

    void startRendering(const SourceInfo& input) {
        if (options_.render.empty())
            return;
        rendering_.emplace(shared_.destination(options_.render), input,
                           options_.keepsSubtitles ? Subtitles::Kept : Subtitles::LeftOut);
        startFontsWithoutDisplay();
    }

    void analyseOne(const SourceInfo& input) {
        const std::string name = withoutCredentials(input.name);
        try {
            if (input.isLive())
                analyseLive(input, name);
            else
                analyseFile(input, name);
        } catch (const std::exception& exception) {
            fail(name, exception);
        }
        // Ctrl-C is the normal end of a live source.
        if (input.isLive() || !live_.stop().stop_requested())
            ++done_;
    }

    void analyseLive(const SourceInfo& input, const std::string& name) {
        startRendering(input);
        const auto onFailure = [this, name](const Error& error) {
            if (rendering_)
                throw error;
            fail(name, error);
        };
        live_.start(input.name, settings(),
                    {.result = [this, name](const FrameResult& result) { report(name, result); }, .failed = onFailure});
        if (rendering_) {
            live_.finish();
            tell(rendering_->finish());
        }
    }

    void analyseFile(const SourceInfo& input, const std::string& name) {
        startRendering(input); // first, since the writer needs the whole of a piped input
        const std::unique_ptr<Source> source = openSource(input.name);
        const double duration = source->info().duration;
        const auto onResult = [&](const FrameResult& result) {
            report(name, result);
            if (duration > 0)
                showProgress(result.frame.seconds / duration);
        };
        try {
            analyseSource(analyzer_, *source, settings(), onResult, live_.stop());
        } catch (const IncompleteVideo& error) {
            fail(name, error);
        }
        tell(source->warnings());
        if (rendering_ && !live_.stop().stop_requested())
            tell(rendering_->finish());
    }

    const SharedOptions& shared_;
    const AnalyzeOptions& options_;
    Analyzer analyzer_;
    FaceCsv csv_{columnsFor(analyzer_, options_)};
    std::optional<CopyWriter> rendering_;
    std::atomic<bool> failed_ = false;
    LiveRun live_;
    std::vector<SourceInfo> inputs_;
    std::size_t done_ = 0;
    ProgressBar bar_;
};

} // namespace

int analyze(const SharedOptions& shared, const AnalyzeOptions& options) {
    if (options.csv && options.descriptors)
        throw UsageError("--csv has no columns for --descriptors");
    if (options.keepsSubtitles && options.render.empty())
        throw UsageError("--keep-subtitles is for --render.");
    if (const std::optional<Error> notice = noticeOfBasicBuild(); notice && options.mesh)
        throw Error("--mesh needs a full build. %1", {notice->what()});
    return AnalyzeRun(shared, options).run();
}

} // namespace mien
