#include "app/commands.h"
#include "app/console.h"
#include "app/live_run.h"
#include "app/naming.h"
#include "ui/common/appearance.h"
#include "ui/common/cover_pictures.h"
#include "vision/hiding/blur_file.h"
#include "vision/hiding/blur_folder.h"
#include "vision/hiding/plan_file.h"
#include "vision/hiding/plan_report.h"
#include "vision/hiding/redactor.h"
#include "vision/media/folders.h"
#include "vision/media/input_file.h"
#include "vision/media/streams/urls.h"
#include "vision/pipeline/analyse.h"

namespace mien {
namespace {

Subtitles subtitlesFor(const BlurOptions& options) {
    return options.keepsSubtitles ? Subtitles::Kept : Subtitles::LeftOut;
}

CoverStyle withStyleOptions(CoverStyle usual, const BlurOptions& options) {
    if (const auto named = std::ranges::find(CoverStyle::fillNames, options.style); !options.style.empty())
        usual.fill = static_cast<CoverStyle::Fill>(named - CoverStyle::fillNames.begin());
    usual.size = options.size.value_or(usual.size);
    usual.coversHeads = usual.coversHeads || options.coversHeads;
    if (!options.picture.empty()) {
        if (!options.style.empty() && usual.fill != CoverStyle::Fill::Picture)
            throw UsageError("--picture doesn't go with --style " + options.style + '.');
        usual.fill = CoverStyle::Fill::Picture;
        usual.pictureName = options.picture;
    }
    if (usual.fill == CoverStyle::Fill::Picture)
        startFontsWithoutDisplay(); // a drawing may have text
    return withPictureLoaded(usual);
}

constexpr const char* reviewAdvice = "before sharing: a face that was never detected is not hidden.";

void tellOutcome(const BlurResult& result, const std::filesystem::path& output) {
    tell(result.warnings);
    tell(visibleFacesOf(result.plan));
    if (!CopyWriter::isStream(output))
        tell("Wrote " + output.string() + ". Look it over " + reviewAdvice);
}

int blurByPlan(const SharedOptions& shared, const BlurOptions& options) {
    if (!options.kept.empty())
        throw UsageError("--keep doesn't go with --plan, which says who is visible.");
    if (isFolder(options.input) || isLive(kindOf(options.input)))
        throw UsageError("--plan is for one photo or video.");
    BlurResult result{readPlan(options.plan).plan};
    result.plan.style = withStyleOptions(result.plan.style, options);
    CopyWriter copy(shared.destination(options.output), {kindOf(options.input), options.input}, subtitlesFor(options));
    result.warnings = renderCovers(result.plan, options.input, copy, ProgressBar().progress());
    tellOutcome(result, options.output);
    return 0;
}

void warnOfOlderCopies(std::span<const FolderCopies::Copy> unwritten) {
    constexpr std::size_t mostNamed = 20;
    std::vector<Error> warnings;
    for (const FolderCopies::Copy& copy : unwritten)
        std::ranges::copy(warningsOfOlderCopies(copy), std::back_inserter(warnings));
    for (const Error& warning : std::span(warnings).first(std::min(warnings.size(), mostNamed)))
        tell(warning.what());
    if (warnings.size() > mostNamed)
        tell("Older copies after those that are still there too: " + std::to_string(warnings.size() - mostNamed) + '.');
}

int blurFolder(const Analyzer& analyzer, BlurRequest request) {
    const std::filesystem::path from = request.input;
    const std::filesystem::path to = request.output.path;
    if (CopyWriter::isStream(to))
        throw UsageError("The copies of a folder need a folder.");
    const auto [copies, passedOver, replaced] = copiesOfFolder(from, to);
    if (!replaced.empty() && !request.output.mayReplace)
        throw Error("A copy would replace %1, which may be an original. Nothing was written. Choose an empty folder, "
                    "or add --force to replace %2 there.",
                    {replaced.front(), counted(std::ssize(replaced), "file", "files")});
    ProgressBar bar;
    const auto share = [all = static_cast<double>(copies.size())](int count) { return count / all; };
    int done = 0;
    int failed = 0;
    for (const auto& [input, output, older] : copies) {
        const std::string name = input.lexically_relative(from);
        request.input = input;
        request.output = output;
        try {
            createFoldersFor(output.path);
            const BlurResult result = blurFile(analyzer, request, bar.progress().part(share(done), share(done + 1)));
            print(name + ": " + std::to_string(result.plan.count(false)) + " hidden, " +
                  std::to_string(result.plan.count(true)) + " kept\n");
            for (const Error& line : visibleFacesOf(result.plan))
                print(std::string("  ") + line.what() + '\n');
            tell(result.warnings);
        } catch (const Cancelled&) {
            tell("Interrupted after " + counted(done, "file", "files") + '.');
            warnOfOlderCopies(std::span(copies).subspan(done));
            return 1;
        } catch (const std::exception& exception) {
            print(name + ": failed\n");
            tell(Error::naming(input, exception).what());
            warnOfOlderCopies(std::span(copies).subspan(done, 1));
            ++failed;
        }
        ++done;
    }
    tell(passedOver);
    tell("Wrote " + std::to_string(done - failed) + " of " + counted(done, "file", "files") + " to " + to.string() +
         ". Look them over " + reviewAdvice);
    return failed > 0 ? 1 : 0;
}

/// Sends each frame on a moment after its faces are hidden.
int blurStream(const Analyzer& analyzer, const SharedOptions& shared, const BlurRequest& request) {
    CopyWriter copy(request.output, {SourceKind::Stream, request.input});
    Redactor redactor;
    const Visibility visibility{true, request.keptPeople, request.style};
    VisibleTally tally;
    bool isFailing = false;
    const auto write = [&](const std::vector<MarkedFrame>& frames) {
        for (const MarkedFrame& frame : frames) {
            copy.write(frame.result.frame, frame.pixelsFor(visibility));
            tally.add(frame.result, visibility);
        }
    };
    const auto send = [&](FrameResult result) {
        if (!std::exchange(isFailing, result.error.has_value()) && result.error)
            tell(std::string(result.error->what()) + " The picture is hidden whole meanwhile.");
        write(redactor.add(std::move(result)));
    };
    AnalysisSettings settings = hidingSettings(request);
    settings.isHeld = true;
    if (isLive(kindOf(request.input))) {
        LiveRun live(analyzer, shared);
        live.start(request.input, settings, {.result = send, .failed = [](const Error& error) { throw error; }});
        live.finish();
    } else {
        tell("A video from a pipe is passed on as it comes, without its sound.");
        analyseSource(analyzer, *openSource(request.input), settings, send, interruption());
    }
    write(redactor.finish());
    tell(copy.finish());
    tell(tally.lines());
    return 0;
}

} // namespace

int blur(const SharedOptions& shared, const BlurOptions& options) {
    if (options.output == standardOutput && isOutputATerminal())
        throw UsageError("The video would go to this terminal. Pipe it into a player, or redirect it to a .mkv file.");
    if (!options.plan.empty())
        return blurByPlan(shared, options);

    const SourceKind kind = isFolder(options.input) ? SourceKind::Photo : kindOf(options.input);
    if (isLive(kind) && !CopyWriter::isStream(options.output))
        throw Error("%1 is live. Send it to a virtual camera, or to - and redirect that to a .mkv file.",
                    {withoutCredentials(options.input)});
    BlurRequest request{
        options.input, shared.destination(options.output), {}, shared.settings(), withStyleOptions({}, options)};
    request.subtitles = subtitlesFor(options);
    const Analyzer analyzer;
    if (!options.kept.empty()) {
        GalleryWatcher gallery(shared.gallery);
        for (const std::string& name : options.kept)
            request.keptPeople.insert(
                gallery.use(Access::Read, [&](const Gallery& file) { return file.people.named(name).id; }));
        request.settings.matcher = upgradedMatcher(analyzer, gallery);
    }
    if (const std::optional<Error> warning = noticeOfBasicBuild(); warning && options.coversHeads)
        throw Error("--heads needs the head detector. %1", {warning->what()});
    else if (warning && shared.detector.empty())
        tell(warning->what());

    if (isFolder(options.input))
        return blurFolder(analyzer, request);
    if (isLive(kind) ||
        (kind == SourceKind::Video && isOpenPipe(options.input) && CopyWriter::isStream(options.output)))
        return blurStream(analyzer, shared, request);
    const BlurResult result = blurFile(analyzer, request, ProgressBar().progress());
    tellOutcome(result, options.output);
    return 0;
}

} // namespace mien
