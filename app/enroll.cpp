#include "app/commands.h"
#include "app/console.h"
#include "app/live_run.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/gallery/enrolment/guided_enrolment.h"
#include "vision/gallery/names.h"
#include "vision/media/folders.h"
#include "vision/pipeline/analyse.h"

namespace mien {
namespace {

namespace fs = std::filesystem;

Error withAdvice(const Error& unclear) {
    return Error("%1 Choose one with --face N, counting from the left.", {unclear.what()});
}

Face choose(const std::vector<Face>& faces, const std::string& source, const EnrollOptions& options) {
    try {
        return chooseFace(faces, source, options.face);
    } catch (const Error& error) {
        if (options.face || faces.empty())
            throw;
        throw withAdvice(error);
    }
}

std::vector<Sample> samplesFromVideo(const Analyzer& analyzer, const std::string& address, const SharedOptions& shared,
                                     const EnrollOptions& options) {
    constexpr double longestWaitSeconds = 30;
    const std::unique_ptr<Source> source =
        openSource(address, {.cameraMode = shared.cameraMode, .onTrouble = troubleReporter(address)});
    const SourceInfo info = source->info();
    AnalysisSettings settings = shared.settings({Analysis::Recognition});
    settings.everyFrame = settings.describesBothSides = true;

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
    } catch (const IncompleteVideo& error) {
        tell(error.what());
    }
    tell(source->warnings());

    std::vector<Sample> samples;
    for (const Face& face : guide ? guide->views() : std::vector<Face>())
        samples.push_back(sampleOf(face, info.isLive() ? info.name : fs::path(info.name).filename().string()));
    if (samples.empty())
        throw Error("%1 never showed one face that was large, sharp and well lit enough. (%2.)",
                    {info.name, wordsFor(prompt)});
    return samples;
}

} // namespace

int enroll(const SharedOptions& shared, const EnrollOptions& options) {
    Enrolment enrolment{normalisedName(options.name), {}};
    static_cast<void>(Gallery(shared.gallery, Access::Read)); // refuses a bad gallery before the long part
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
    std::vector<fs::path> photos;
    for (const std::string& input : options.inputs) {
        if (isFolder(input)) {
            const FolderListing listing = photosBelow(input);
            std::ranges::copy(listing.files, std::back_inserter(photos));
            tell(listing.passedOver);
        } else if (kindOf(input) == SourceKind::Photo) {
            photos.emplace_back(input);
        } else {
            attempt([&] {
                std::ranges::move(samplesFromVideo(analyzer, input, shared, options),
                                  std::back_inserter(enrolment.samples));
            });
        }
    }
    std::vector<GroupPhoto> groupPhotos;
    const auto addPhoto = [&](const PhotoResult& photo) {
        tell(photo.warnings);
        attempt([&] {
            if (photo.error)
                throw Error(*photo.error);
            if (photo.faces.size() > 1 && !options.face)
                groupPhotos.push_back(groupPhotoOf(photo));
            else
                enrolment.samples.push_back(sampleOf(choose(photo.faces, photo.file, options), photo.file.filename()));
        });
    };
    findFacesToEnrol(analyzer, photos, shared.settings(), addPhoto, ProgressBar().progress());
    adoptMatchingFaces(enrolment.samples, groupPhotos);
    for (const GroupPhoto& photo : groupPhotos)
        attempt([&] { throw withAdvice(photo.refusal()); });
    if (enrolment.samples.empty())
        throw Error("Nothing was enrolled.");

    std::vector<Error> warnings = doubtsAbout(enrolment);
    {
        const Gallery before(shared.gallery, Access::Read);
        std::ranges::copy(warningsFor(enrolment, Matcher(before.roster())), std::back_inserter(warnings));
        std::ranges::copy(warningsOfSimilarNames({&enrolment, 1}, before.people.all()), std::back_inserter(warnings));
    }
    for (const Error& warning : warnings)
        tell(std::string("Warning: ") + warning.what());
    const Gallery::Added added = Gallery(shared.gallery, Access::Write).add({&enrolment, 1});
    print("Added " + counted(added.samples, "sample", "samples") + " of " + enrolment.name +
          (added.repeats > 0 ? " (" + std::to_string(added.repeats) + " there already).\n" : ".\n"));
    return failed ? 1 : 0;
}

} // namespace mien
