#include "app/naming.h"

#include "app/console.h"
#include "vision/base/locations.h"
#include "vision/gallery/enrolment/sample_upgrade.h"

namespace mien {

std::shared_ptr<const GalleryState> openForNaming(GalleryWatcher& gallery, const SharedOptions& options) {
    std::shared_ptr<const GalleryState> state = gallery.refresh();
    if (state->trouble)
        throw Error(*state->trouble);
    if (std::error_code error;
        options.gallery != defaultGalleryFile() && !std::filesystem::exists(options.gallery, error))
        tell("Warning: the gallery " + options.gallery.string() + " doesn't exist, so nobody is named.");
    return state;
}

std::shared_ptr<const Matcher> upgradedMatcher(const Analyzer& analyzer, GalleryWatcher& gallery) {
    // A large gallery must not hold up one photo for an hour.
    constexpr int mostInOneRun = 1000;
    try {
        if (const int completed = upgradeSamples(analyzer, gallery, mostInOneRun, ProgressBar().progress());
            completed > 0)
            tell("Brought " + counted(completed, "older sample", "older samples") + " up to date; " +
                 std::to_string(gallery.state()->samplesToUpgrade) + " to go.");
    } catch (const Error& error) {
        tell(std::string(error.what()) + " Its older samples are matched less well meanwhile.");
    }
    return gallery.state()->matcher;
}

} // namespace mien
