#include "vision/hiding/blur_file.h"

#include "vision/hiding/plan_builder.h"
#include "vision/hiding/plan_file.h"
#include "vision/hiding/plan_report.h"
#include "vision/media/digest.h"
#include "vision/pipeline/analyse.h"

namespace mien {

AnalysisSettings hidingSettings(const BlurRequest& request) {
    AnalysisSettings settings = request.settings;
    settings.analyses = Analyses().set(Analysis::Recognition, request.tellsPeopleApart);
    settings.forHiding = true;
    // A kept person is recognised on every frame, so that no other face inherits their visibility.
    settings.describesEveryFrame = !request.keptPeople.empty();
    return settings;
}

BlurResult findCovers(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress) {
    const std::string fingerprint = digestOfFile(request.input, progress);
    const std::unique_ptr<Source> source = openSource(request.input);
    const double duration = std::max(source->info().duration, 1e-3);
    AnalysisSettings settings = hidingSettings(request);
    settings.reachesBack = true;
    PlanBuilder builder(request.keptPeople);
    std::vector<Error> warnings;
    const auto add = [&](const FrameResult& result) {
        builder.add(result);
        if (result.error && warnings.empty())
            warnings.push_back(*result.error);
        progress.report(std::min(result.frame.seconds / duration, 1.0));
    };
    try {
        analyseSource(analyzer, *source, settings, add, progress.stop);
    } catch (const IncompleteVideo& cutShort) {
        warnings.push_back(cutShort);
    }
    progress.throwIfCancelled();
    std::ranges::copy(source->warnings(), std::back_inserter(warnings));
    BlurResult found{builder.finish(), warnings};
    found.faces = builder.faces();
    found.plan.fingerprint = fingerprint;
    found.plan.style = request.style;
    return found;
}

std::vector<Error> renderCovers(const CoverPlan& plan, const std::filesystem::path& input, CopyWriter& copy,
                                const Progress& progress) {
    requirePlanFor(input, plan, progress);
    const std::unique_ptr<Source> source = openSource(input);
    std::vector<Error> warnings;
    std::int64_t frames = 0;
    try {
        while (const std::optional<Frame> frame = source->read({})) {
            // A photo is in place as soon as it is written, so every check comes before that.
            if (++frames > plan.frames || (source->info().kind == SourceKind::Photo && plan.frames > 1))
                break;
            if (frames == 1)
                requirePlanFits(input, plan, *frame);
            if (frames == plan.frames)
                requirePlanEndsAt(input, plan, *frame);
            progress.report(static_cast<double>(frames - 1) / static_cast<double>(plan.frames));
            progress.throwIfCancelled();
            copy.write(*frame, covered(frame->pixels, plan.coversAt(frame->seconds), plan.style));
        }
    } catch (const IncompleteVideo& cutShort) {
        warnings.push_back(cutShort);
    }
    if (frames != plan.frames)
        throw Error("%1 doesn't have the %2 frames that were searched.", {input, std::to_string(plan.frames)});
    for (const std::vector<Error>& more : {source->warnings(), warningsOf(plan, input), copy.finish()})
        warnings.insert(warnings.end(), more.begin(), more.end());
    return warnings;
}

BlurResult blurFile(const Analyzer& analyzer, const BlurRequest& request, const Progress& progress) {
    constexpr double searchShare = 0.8;
    // Opened first, so that a bad destination fails before the long search.
    CopyWriter copy(request.output, {kindOf(request.input), request.input}, request.subtitles);
    BlurResult result = findCovers(analyzer, request, progress.part(0, searchShare));
    for (const Error& warning : renderCovers(result.plan, request.input, copy, progress.part(searchShare, 1)))
        if (std::ranges::count(result.warnings, std::string_view(warning.what()), &Error::what) == 0)
            result.warnings.push_back(warning);
    return result;
}

} // namespace mien
