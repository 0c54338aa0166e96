#include "vision/privacy/blur_file.h"

#include "vision/pipeline/analyse.h"
#include "vision/privacy/hiding.h"
#include "vision/sources/urls.h"

namespace mien {

CoverPlan findCovers(const Analyzer& analyzer, const BlurRequest& request, std::vector<Error>& warnings,
                     const Progress& progress) {
    AnalysisSettings settings = request.settings;
    settings.analyses = {};
    settings.forHiding = true;
    // A kept name is checked on every frame, so that nobody borrows it for even one.
    settings.describesEveryFrame = !request.keptPeople.empty();

    const std::unique_ptr<Source> source = openSource(request.input);
    const double duration = std::max(source->info().duration, 1e-3);
    const Visibility visibility{true, request.keptPeople};
    CoverPlan plan;
    const auto add = [&](const FrameResult& result) {
        plan.add(result, visibility);
        progress.report(std::min(result.frame.seconds / duration, 1.0));
    };
    try {
        analyseSource(analyzer, *source, settings, add, progress.stop);
    } catch (const ReadInPart& cutShort) {
        warnings.push_back(cutShort);
    }
    progress.throwIfCancelled();
    std::ranges::copy(source->warnings(), std::back_inserter(warnings));
    return plan;
}

bool renderCovers(const CoverPlan& plan, const std::filesystem::path& input, CopyWriter& copy,
                  const Progress& progress) {
    const std::unique_ptr<Source> source = openSource(input);
    bool hidAny = false;
    for (std::size_t index = 0; index < plan.frames(); ++index) {
        const std::optional<Frame> frame = source->read({});
        if (!frame)
            throw Error("%1 changed while it was being read.", {input});
        const std::vector<cv::Rect2f> regions = plan.regionsAt(*frame);
        hidAny = hidAny || !regions.empty();
        progress.report(static_cast<double>(index) / static_cast<double>(plan.frames()));
        progress.throwIfCancelled();
        copy.write(*frame, hidden(frame->pixels, regions));
    }
    return hidAny;
}

std::vector<Error> blurFile(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress) {
    constexpr double searchShare = 0.7;
    const SourceInfo input{kindOf(request.input), request.input};
    if (input.isLive())
        throw Error("%1 is live. To hide faces in it, switch on blurring in the viewer and record.",
                    {withoutPassword(request.input)});
    CopyWriter copy(request.output, input); // fails before the long search
    std::vector<Error> warnings;
    if (const std::optional<Error> warning = warningOfMissingYuNet())
        warnings.push_back(*warning);
    const CoverPlan plan = findCovers(analyzer, request, warnings, progress.part(0, searchShare));
    if (!renderCovers(plan, request.input, copy, progress.part(searchShare, 1)))
        warnings.push_back(Error("No face was hidden in %1.", {request.input}));
    std::ranges::copy(copy.finish(), std::back_inserter(warnings));
    return warnings;
}

} // namespace mien
