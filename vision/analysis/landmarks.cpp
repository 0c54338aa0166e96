#include "models/networks.h"
#include "vision/analysis/face_analysis.h"
#include "vision/faces/network_input.h"

namespace mien {
namespace {

/// Whether the landmarks fit the detection in size and eye position. `slack` is a fraction of the face's height.
bool agrees(const Landmarks& points, const Detection& detection, double slack) {
    const double eyeError =
        (cv::norm(leftEye(points) - detection.points[0]) + cv::norm(rightEye(points) - detection.points[1])) / 2;
    const float size = levelSquare(points, 1).side / squareAround(detection.box).side;
    const bool liesSideways = std::abs(std::sin(uprightSquare(detection).angle)) > 0.7F;
    const float height = liesSideways ? detection.box.width : detection.box.height;
    return eyeError < slack * height && size > 0.55F && size < 1.15 + slack;
}

} // namespace

Landmarks findLandmarks(const Networks& networks, const Picture& picture, const Detection& detection,
                        const Landmarks* guess, Workspace& workspace) {
    const auto pointsIn = [&](const DenseNet& network, const Square& square) {
        const FeatureMap fractions = forward(network, picture.crop(square, DenseNet::format.side), workspace);
        Landmarks points;
        for (std::size_t i = 0; i < points.size(); ++i)
            points[i] = square.at(fractions.data[2 * i], fractions.data[2 * i + 1]);
        return points;
    };
    const auto refine = [&](const Landmarks& rough) {
        return pointsIn(*networks.landmarks, levelSquare(rough, 1.25F));
    };

    Landmarks points = guess ? refine(*guess) : Landmarks();
    // Landmarks that are refined from frame to frame could drift off the face.
    if (!guess || !agrees(points, detection, 0.12))
        points = refine(pointsIn(*networks.tinyLandmarks, uprightSquare(detection)));
    // On a very blurred face the networks put all their points in one clump.
    return agrees(points, detection, 0.25) ? points : averageLandmarks(detection);
}

} // namespace mien
