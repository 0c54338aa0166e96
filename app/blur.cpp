#include "app/commands.h"
#include "app/console.h"
#include "app/naming.h"
#include "vision/privacy/blur_file.h"

namespace mien {
namespace {

struct BlurOptions {
    std::string input;
    std::filesystem::path output;
    std::vector<std::string> kept;
};

int blur(const SharedOptions& shared, const BlurOptions& options) {
    BlurRequest request{options.input, options.output, {}, shared.settings()};
    const Analyzer analyzer;
    if (!options.kept.empty()) {
        GalleryWatcher gallery(shared.gallery);
        for (const std::string& name : options.kept)
            request.keptPeople.insert(
                gallery.use(Access::Read, [&](const Gallery& file) { return file.personNamed(name).id; }));
        request.settings.matcher = upgradedMatcher(analyzer, gallery);
    }
    tell(blurFile(analyzer, request, ProgressBar().progress()));
    tell("Wrote " + options.output.string() +
         ". Look it over before sharing it: a face that was never detected is not hidden.");
    return 0;
}

} // namespace

void addBlur(Syntax program) {
    const auto [command, options] = program.command("blur", "Write a photo or video with its faces hidden", blur);
    command.add("INPUT", options.input, "A photo or video").required();
    command.add("OUTPUT", options.output, "The file to write").required();
    command.add("--keep", options.kept, "Leave this enrolled person visible; may be repeated")
        .repeatable()
        .shownAs("NAME");
}

} // namespace mien
