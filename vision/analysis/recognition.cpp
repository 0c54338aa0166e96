#include "vision/analysis/face_analysis.h"
#include "vision/faces/quality.h"
#include "vision/recognition/recognition_model.h"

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

/// Each descriptor is the mean of those of the aligned face and its mirror image.
void describeFace(const Networks& networks, const Picture& picture, Face& face, Workspace& workspace) {
    face.descriptors.clear();
    face.portrait = portraitOf(picture, face.landmarks.value());
    for (const RecognitionModel* model : recognitionModels) {
        const Square square = model->align(face.landmarks.value());
        const cv::Mat crop = picture.crop(square, model->side);
        if (model == &primaryModel) {
            face.chip = crop;
            face.quality = measureQuality(crop, square.side);
        }
        cv::Mat mirrored;
        cv::flip(crop, mirrored, 1);
        std::vector<float> mean = model->embed(networks, crop, workspace);
        std::ranges::transform(mean, model->embed(networks, mirrored, workspace), mean.begin(),
                               [](float a, float b) { return (a + b) / 2; });
        face.descriptors.emplace_back(*model, std::move(mean));
    }
}

} // namespace

// It has no smoother: `TrackMemory` decides by the descriptors whose the other results are.
const FaceAnalysis recognitionAnalysis{.id = Analysis::Recognition,
                                       .run = describeFace,
                                       .intervalSeconds = 0.5,
                                       .intervalAfterChange = 0.1,
                                       .firstRuns = 3,
                                       .runsUntilSettled = 6};

} // namespace mien
