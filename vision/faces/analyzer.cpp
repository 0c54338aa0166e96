#include "vision/faces/analyzer.h"

#include "vision/faces/quality.h"
#include "vision/locations.h"

#include <tbb/parallel_for_each.h>

namespace mien {
namespace {

constexpr float landmarkGrowth = 1.25F;
constexpr float attributeGrowth = 1.2F;

template <typename Network>
auto forward(const Network& network, const Picture& picture, const Square& square, Workspace& workspace) {
    return network.forward(normalised(picture.crop(square, Network::format.side), Network::format, workspace),
                           workspace);
}

/// Whether the points are about as large as the detector's face, with their eyes where it saw them, give or take
/// `slack` of its height.
bool agrees(const Landmarks& points, const Detection& detection, double slack) {
    const double eyeError =
        (cv::norm(leftEye(points) - detection.points[0]) + cv::norm(rightEye(points) - detection.points[1])) / 2;
    const float size = levelSquare(points, 1).side / squareAround(detection.box).side;
    return eyeError < slack * detection.box.height && size > 0.55F && size < 1.15 + slack;
}

} // namespace

Analyzer::Analyzer(const std::filesystem::path& expressionModel, Precision precision)
    : networks_(dataFolder() / "weights", expressionModel, bestKernels(precision)), detector_(networks_, workspaces_) {}

Landmarks Analyzer::findPoints(const DenseNet& network, const Picture& picture, const Square& square) const {
    const auto workspace = workspaces_.lease();
    const FeatureMap fractions = forward(network, picture, square, *workspace);
    Landmarks points;
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = square.at(fractions.data[2 * i], fractions.data[2 * i + 1]);
    return points;
}

void Analyzer::locate(const Picture& picture, Face& face, const Landmarks* guess) const {
    const auto refine = [&](const Landmarks& rough) {
        return findPoints(networks_.landmarks, picture, levelSquare(rough, landmarkGrowth));
    };
    Landmarks points = guess ? refine(*guess) : Landmarks();
    // Points that feed on themselves from frame to frame could drift off the face.
    if (!guess || !agrees(points, face.detection, 0.12))
        points = refine(findPoints(networks_.tinyLandmarks, picture, squareAround(face.detection.box)));
    // On a very blurred face the networks put all their points in one clump.
    if (!agrees(points, face.detection, 0.25))
        points = averageLandmarks(face.detection);
    face.landmarks = points;
    face.pose = estimatePose(points);
}

void Analyzer::describe(const Picture& picture, Face& face) const {
    const Square square = chipSquare(face.landmarks.value());
    face.chip = picture.crop(square, EmbeddingNet::format.side);
    face.quality = measureQuality(face.chip, square.side);
    face.descriptor = embed(face.chip);
}

Descriptor Analyzer::embed(const cv::Mat& chip) const {
    const auto workspace = workspaces_.lease();
    const auto embedOne = [&](const cv::Mat& pixels) {
        return networks_.embedding.forward(normalised(pixels, EmbeddingNet::format, *workspace), *workspace);
    };
    cv::Mat mirrored;
    cv::flip(chip, mirrored, 1);
    Descriptor mean = embedOne(chip);
    const Descriptor other = embedOne(mirrored);
    for (std::size_t i = 0; i < mean.size(); ++i)
        mean[i] = (mean[i] + other[i]) / 2;
    return mean;
}

void Analyzer::estimateAgeAndGender(const Picture& picture, Face& face) const {
    AgeGenderNet::Output output = forward(networks_.ageGender, picture,
                                          levelSquare(face.landmarks.value(), attributeGrowth), *workspaces_.lease());
    softmax(output.genderLogits);
    face.ageGender = {std::max(output.years, 0.0F), output.genderLogits[1]};
}

void Analyzer::estimateExpression(const Picture& picture, Face& face) const {
    const Square square = levelSquare(face.landmarks.value(), attributeGrowth);
    const auto workspace = workspaces_.lease();
    const FeatureMap logits = networks_.classifier ? forward(networks_.classifier->network, picture, square, *workspace)
                                                   : forward(networks_.expression, picture, square, *workspace);
    face.expressions.assign(logits.data, logits.data + logits.channels);
    softmax(face.expressions);
}

std::vector<Face> Analyzer::analyse(const cv::Mat& pixels, Analyses analyses, int minFace,
                                    Detector::Thresholds thresholds) const {
    const Picture picture(pixels);
    const auto tiles =
        searchTiles(picture.size(), minFace > 0 ? minFace : defaultMinFace(picture.size(), Purpose::Photo));
    std::vector<Face> faces;
    for (const Detection& detection : detector_.search(picture, tiles, thresholds))
        faces.emplace_back().detection = detection;
    std::stable_sort(faces.begin(), faces.end(),
                     [](const Face& a, const Face& b) { return a.detection.box.area() > b.detection.box.area(); });

    tbb::parallel_for_each(faces, [&](Face& face) {
        if (analyses.needLandmarks())
            locate(picture, face);
        if (analyses.descriptor)
            describe(picture, face);
        if (analyses.ageGender)
            estimateAgeAndGender(picture, face);
        if (analyses.expression)
            estimateExpression(picture, face);
    });
    return faces;
}

} // namespace mien
