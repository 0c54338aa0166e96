#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "vision/faces/analyzer.h"
#include "vision/faces/quality.h"
#include "vision/sources/photo.h"

namespace mien {

int runCompare(const Options& options) {
    const Analyzer analyzer;
    const auto describe = [&](const std::string& photo) {
        const std::vector<Face> faces =
            analyzer.analyse(readPhoto(photo), {.ageGender = false, .expression = false}, options.minFace);
        if (faces.empty())
            throw Error("No face was found in %1.", {photo});
        if (faces.size() > 1)
            tell(photo + " has " + std::to_string(faces.size()) + " faces; the largest is used.");
        if (flawForNaming(faces.front()) != Flaw::None)
            tell("The face in " + photo + " is too small, dark, blurred or turned for a reliable answer.");
        return faces.front().descriptor.value();
    };
    const Descriptor first = describe(options.inputs.at(0));
    const Comparison comparison = compareFaces(first, describe(options.inputs.at(1)), settingsFrom(options).strictness);
    print(options.json ? comparisonJson(comparison)
                       : cv::format("%s (distance %.2f)\n", comparison.samePerson ? "Same person" : "Different people",
                                    comparison.distance));
    return 0;
}

} // namespace mien
