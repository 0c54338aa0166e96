#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "vision/gallery/enrolment/enrolment.h"
#include "vision/recognition/naming.h"

namespace mien {

int compare(const SharedOptions& shared, const CompareOptions& options) {
    const AnalysisSettings settings = shared.settings();
    const Analyzer analyzer;
    std::vector<Descriptors> faces;
    for (const std::string& photo : options.photos) {
        const LargestFace largest = largestFaceIn(photo, analyzer, settings);
        tell(largest.warnings);
        faces.push_back(largest.face.descriptors);
    }

    const Comparison comparison = compareFaces(faces.at(0), faces.at(1), settings.strictness);
    print(options.json ? comparisonJson(comparison)
                       : cv::format("%s (distance %.2f)\n", comparison.samePerson ? "Same person" : "Different people",
                                    comparison.distance));
    return 0;
}

} // namespace mien
