#include "models/networks.h"
#include "vision/faces/network_input.h"
#include "vision/recognition/recognition_models.h"

namespace mien {
namespace {

/// Fits the eyes, the nose's tip and the mouth's corners to where the network's training photos had them.
Square fivePointSquare(const Landmarks& points) {
    static const std::array<cv::Point2f, 5> inCrop{
        {{38.2946F, 51.6963F}, {73.5318F, 51.5014F}, {56.0252F, 71.7366F}, {41.5493F, 92.3655F}, {70.7299F, 92.2041F}}};
    const std::array inPicture{leftEye(points), rightEye(points), points[30], points[48], points[54]};
    return fittedSquare(inCrop, inPicture, MobileFaceNet::format.side);
}

} // namespace

// tests/eval/calibrate.py fits the centres and the numbers. This model is only used together with the ResNet, so its
// limits are fitted to the pair's rate of false matches.
const RecognitionModel mobileFaceModel{
    .id = "mobilefacenet/c60e392478df0a2f",
    .size = MobileFaceNet::outputs,
    .side = MobileFaceNet::format.side,
    .align = fivePointSquare,
    .embed = [](const Networks& networks, const cv::Mat& crop,
                Workspace& workspace) { return outputsOf(forward(*networks.mobileFaceNet, crop, workspace)); },
    .calibration = {.centres = "centres-mobilefacenet.json",
                    .crowdingNeighbours = 15,
                    .usualCrowding = 1.21F,
                    .galleryLimit = -0.101F,
                    .limitPerDecade = 0.062F,
                    .pairLimit = -0.061F,
                    .marginScale = 0.6F,
                    .weight = 2,
                    .sameInVideo = 0.87F}};

} // namespace mien
