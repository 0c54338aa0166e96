#include "app/commands.h"
#include "app/console.h"
#include "vision/gallery/enrolment.h"
#include "vision/gallery/guided_enrolment.h"
#include "vision/gallery/names.h"
#include "vision/pipeline/analyse.h"
#include "vision/sources/folders.h"
#include "vision/sources/photo.h"

namespace mien {
namespace {

namespace fs = std::filesystem;

Face choose(const std::vector<Face>& faces, const std::string& source, const Options& options) {
    try {
        return chooseFace(faces, source, options.face);
    } catch (const Error& error) {
        if (options.face || faces.empty())
            throw;
        throw Error("%1 Choose one with --face N, counting from the left.", {error.what()});
    }
}

Sample sampleFromPhoto(const Analyzer& analyzer, const fs::path& photo, const Options& options) {
    return sampleOf(choose(facesToEnrol(analyzer, readPhoto(photo), options.minFace), photo, options),
                    photo.filename());
}

std::vector<Sample> samplesFromVideo(const Analyzer& analyzer, const std::string& address, const Options& options) {
    constexpr double longestWaitSeconds = 30;
    const std::unique_ptr<Source> source = openInput(address, options);
    const SourceInfo info = source->info();
    AnalysisSettings settings = settingsFrom(options);
    settings.analyses = {.ageGender = false, .expression = false};
    settings.everyFrame = true;

    std::stop_source finished;
    const std::stop_callback onInterrupt(interruption(), [&] { finished.request_stop(); });
    std::optional<GuidedEnrolment> guide;
    Prompt prompt = Prompt::ShowFace;
    ProgressBar bar;
    const auto onResult = [&](FrameResult result) {
        sortFromLeft(result.faces);
        if (!guide && info.isLive() && !options.face)
            guide.emplace();
        else if (!guide && std::ssize(result.faces) >= options.face.value_or(1))
            guide.emplace(choose(result.faces, info.name, options).track);
        if (guide)
            prompt = guide->add(result.faces, result.frame.seconds);
        bar.show(guide ? guide->fractionDone() : 0, info.isLive() ? wordsFor(prompt) : "");
        if (prompt == Prompt::Done || (info.isLive() && result.frame.seconds > longestWaitSeconds))
            finished.request_stop();
    };
    try {
        analyseSource(analyzer, *source, settings, onResult, finished.get_token());
    } catch (const CutShort& error) {
        tell(error.what());
    }

    std::vector<Sample> samples;
    for (const Face& face : guide ? guide->views() : std::vector<Face>())
        samples.push_back(sampleOf(face, info.isLive() ? info.name : fs::path(info.name).filename().string()));
    if (samples.empty())
        throw Error("%1 never showed one face that was large, sharp and well lit enough. (%2.)",
                    {info.name, wordsFor(prompt)});
    return samples;
}

} // namespace

int runEnroll(const Options& options) {
    Enrolment enrolment{normalisedName(options.name), {}};
    const std::shared_ptr<const Matcher> before = Gallery(options.gallery, Access::Read).matcher();
    const Analyzer analyzer;

    bool failed = false;
    const auto attempt = [&](const auto& gather) {
        try {
            if (!interruption().stop_requested())
                gather();
        } catch (const Error& error) {
            tell(error.what());
            failed = true;
        }
    };
    for (const std::string& input : options.inputs) {
        std::error_code error;
        const bool isFolder = input != "demo" && fs::is_directory(input, error);
        if (isFolder || kindOf(input) == SourceKind::Photo) {
            const std::vector<fs::path> photos = isFolder ? photosBelow(input) : std::vector<fs::path>{input};
            ProgressBar bar;
            for (std::size_t i = 0; i < photos.size(); ++i) {
                bar.show(static_cast<double>(i) / static_cast<double>(photos.size()));
                attempt([&] { enrolment.samples.push_back(sampleFromPhoto(analyzer, photos[i], options)); });
            }
        } else {
            attempt([&] {
                std::ranges::move(samplesFromVideo(analyzer, input, options), std::back_inserter(enrolment.samples));
            });
        }
    }
    if (interruption().stop_requested())
        throw Cancelled();
    if (enrolment.samples.empty())
        throw Error("Nothing was enrolled.");

    for (const Error& warning : warningsFor(enrolment, *before))
        tell(std::string("Warning: ") + warning.what());
    const Gallery::Added added = Gallery(options.gallery, Access::Write).add({&enrolment, 1});
    print("Added " + counted(added.samples, "sample", "samples") + " of " + enrolment.name +
          (added.repeats > 0 ? " (" + std::to_string(added.repeats) + " there already).\n" : ".\n"));
    return failed ? 1 : 0;
}

} // namespace mien
