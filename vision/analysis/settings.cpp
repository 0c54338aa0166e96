#include "vision/analysis/settings.h"

#include "models/networks.h"
#include "vision/analysis/analyzer.h"

namespace mien {
namespace {

double sweepSecondsFor(const AnalysisSettings& settings) {
    if (settings.reachesBack || (settings.forHiding && settings.isHeld))
        return 1.0 / 15;
    return settings.everyFrame || settings.forHiding ? 0 : 0.12;
}

/// The smallest face worth looking for. Video has less time for each picture.
int usualMinFace(cv::Size picture, Medium medium, bool forHiding) {
    constexpr int least = 20;
    const double side = std::sqrt(static_cast<double>(picture.width) * picture.height);
    // A face that could be recognised must be found to be hidden, however large the picture.
    if (forHiding)
        return medium == Medium::Photo ? FaceDetector::smallestMinFace
                                       : std::clamp(static_cast<int>(side / 40), least, 36);
    return std::max(least, static_cast<int>(side / (medium == Medium::Photo ? 60 : 20)));
}

} // namespace

SearchPolicy::SearchPolicy(const AnalysisSettings& settings, const Analyzer& analyzer, cv::Size picture, Medium medium)
    : detector(settings.forHiding ? &analyzer.hidingDetector(settings.detector)
                                  : &analyzer.detector(settings.detector, medium)),
      minFace(settings.minFace > 0 ? settings.minFace : usualMinFace(picture, medium, settings.forHiding)),
      sensitivity(settings.forHiding ? Sensitivity::High : Sensitivity::Usual), sweepSeconds(sweepSecondsFor(settings)),
      occasionalSweepSeconds(settings.reachesBack ? 1 : 0.5), sweepsAtOnce(settings.forHiding),
      skipsUnchanged(!settings.everyFrame && !settings.forHiding && !settings.describesEveryFrame),
      analyses(settings.analyses), dueEveryFrame(settings.everyFrame ? Analyses::all() : Analyses()),
      alternatesSides(!settings.describesBothSides && !settings.describesEveryFrame),
      slackSeconds(settings.reachesBack ? 0.25 : 0), classifying(settings.classifying.get()),
      searched(settings.forHiding ? Framing() : settings.framing) {
    analyses.set(Analysis::Mesh, analyses.has(Analysis::Mesh) && analyzer.networks().pack);
    if (analyses.has(Analysis::Mesh))
        analyses.set(Analysis::Eyes);
    if (settings.describesEveryFrame) {
        analyses.set(Analysis::Recognition);
        dueEveryFrame.set(Analysis::Recognition);
    }
}

} // namespace mien
