#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "vision/faces/quality.h"

namespace mien {
namespace {

struct CompareOptions {
    std::vector<std::string> photos;
    bool json = false;
};

int compare(const SharedOptions& shared, const CompareOptions& options) {
    const AnalysisSettings settings = shared.settings({Analysis::Recognition});
    std::vector<Descriptors> faces;
    const auto takeLargest = [&](const PhotoResult& photo) {
        if (photo.error)
            throw Error(*photo.error);
        tell(photo.warnings);
        const std::string name = photo.file;
        if (photo.faces.empty())
            throw Error("No face was found in %1.", {name});
        if (photo.faces.size() > 1)
            tell(name + " has " + std::to_string(photo.faces.size()) + " faces; the largest is used.");
        if (!isFitForNaming(photo.faces.front()))
            tell("The face in " + name + " is too small, dark, blurred or turned for a reliable answer.");
        faces.push_back(photo.faces.front().descriptors);
    };
    const std::vector<std::filesystem::path> photos(options.photos.begin(), options.photos.end());
    analysePhotos(Analyzer(), photos, settings, takeLargest);

    const Comparison comparison = compareFaces(faces.at(0), faces.at(1), settings.strictness);
    print(options.json ? comparisonJson(comparison)
                       : cv::format("%s (distance %.2f)\n", comparison.samePerson ? "Same person" : "Different people",
                                    comparison.distance));
    return 0;
}

} // namespace

void addCompare(Syntax program) {
    const auto [command, options] = program.command("compare", "Say whether two photos show the same person", compare);
    command.add("PHOTO", options.photos, "Two photos").required().taking(2);
    command.add("--json", options.json, "Print JSON");
}

} // namespace mien
