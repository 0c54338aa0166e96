#include "vision/analysis/analyzer.h"
#include "vision/faces/quality.h"
#include "vision/recognition/recognition_models.h"

namespace mien {
namespace {

/// The chip's square, grown to take in hair and chin, at the chip's own scale.
Portrait portraitOf(const Picture& picture, const Landmarks& points) {
    constexpr int side = 224;
    Square square = chipSquare(points);
    square.side *= static_cast<float>(side) / chipSide;
    Portrait portrait{picture.crop(square, side, Border::Repeated)};
    std::ranges::transform(points, portrait.points.begin(),
                           [&](cv::Point2f point) { return square.fractionsOf(point) * side; });
    return portrait;
}

std::vector<float> embedSides(const RecognitionModel& model, const Networks& networks, const cv::Mat& crop, Sides sides,
                              Workspace& workspace) {
    if (sides == Sides::Plain)
        return model.embed(networks, crop, workspace);
    cv::Mat mirrored;
    cv::flip(crop, mirrored, 1);
    std::vector<float> values = model.embed(networks, mirrored, workspace);
    if (sides == Sides::Both)
        std::ranges::transform(values, model.embed(networks, crop, workspace), values.begin(),
                               [](float a, float b) { return (a + b) / 2; });
    return values;
}

void describeFace(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace) {
    face.descriptors.clear();
    face.portrait = portraitOf(picture, face.landmarks.value());
    for (const RecognitionModel* model : analyzer.recognition()) {
        const Square square = model->align(face.landmarks.value());
        const cv::Mat crop = picture.crop(square, model->side);
        if (model == &primaryModel) {
            face.chip = crop;
            face.quality = measureQuality(crop, square.side);
        }
        face.descriptors.emplace_back(*model, embedSides(*model, analyzer.networks(), crop, face.sides, workspace));
    }
}

} // namespace

// No smoother: `TrackMemory` averages the descriptors itself, and uses them to tell people apart.
const FaceAnalysis recognitionAnalysis{.id = Analysis::Recognition,
                                       .run = describeFace,
                                       .intervalSeconds = 0.5,
                                       .intervalAfterChange = 0.1,
                                       .firstRuns = 3,
                                       .runsUntilSettled = 6};

} // namespace mien
