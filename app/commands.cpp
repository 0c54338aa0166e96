#include "app/commands.h"

#include "app/console.h"
#include "vision/sources/urls.h"

namespace mien {

AnalysisSettings settingsFrom(const Options& options, std::shared_ptr<const Matcher> matcher) {
    return {.minFace = options.minFace,
            .everyFrame = options.everyFrame,
            .matcher = matcher && !matcher->empty() ? std::move(matcher) : nullptr,
            .strictness = options.strictness.value_or(Strictness::Balanced)};
}

std::unique_ptr<Source> openInput(const std::string& address, const Options& options) {
    const auto onTrouble = [name = withoutPassword(address)](const std::optional<Error>& trouble) {
        tell(trouble ? std::string(trouble->what()) + " Still trying." : name + " works again.");
    };
    return openSource(address, {.cameraMode = options.cameraMode, .onTrouble = onTrouble});
}

} // namespace mien
