#include "app/commands.h"
#include "app/console.h"
#include "vision/gallery/gallery.h"
#include "vision/privacy/blur_file.h"

namespace mien {

int runBlur(const Options& options) {
    BlurRequest request{options.inputs.at(0), options.output, {}, settingsFrom(options)};
    if (!options.names.empty()) {
        const Gallery gallery(options.gallery, Access::Read);
        for (const std::string& name : options.names)
            request.keptPeople.insert(gallery.personNamed(name).id);
        request.settings.matcher = gallery.matcher();
    }
    for (const Error& warning : blurFile(Analyzer(), request, ProgressBar().progress()))
        tell(warning.what());
    tell("Wrote " + options.output.string() +
         ". Look it over before sharing it: a face that was never detected is not hidden.");
    return 0;
}

} // namespace mien
