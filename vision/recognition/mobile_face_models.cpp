#include "models/networks.h"
#include "vision/faces/network_input.h"
#include "vision/recognition/recognition_models.h"

namespace mien {
namespace {

/// Fits the eyes, the nose's tip and the mouth's corners to where both networks' training photos had them.
Square fivePointSquare(const Landmarks& points) {
    static const std::array<cv::Point2f, 5> inCrop{
        {{38.2946F, 51.6963F}, {73.5318F, 51.5014F}, {56.0252F, 71.7366F}, {41.5493F, 92.3655F}, {70.7299F, 92.2041F}}};
    const std::array inPicture{leftEye(points), rightEye(points), points[30], points[48], points[54]};
    return fittedSquare(inCrop, inPicture, MobileFaceNet::format.side);
}

} // namespace

const RecognitionModel mobileFaceModel{
    .id = "mobilefacenet/c60e392478df0a2f",
    .size = MobileFaceNet::outputs,
    .side = MobileFaceNet::format.side,
    .align = fivePointSquare,
    .embed = [](const Networks& networks, const cv::Mat& crop,
                Workspace& workspace) { return outputsOf(forward(*networks.mobileFaceNet, crop, workspace)); },
    .calibration = {.centres = "centres-mobilefacenet.json",
                    .crowdingNeighbours = 15,
                    .crowdingShare = 0.8F,
                    .primaryShare = 3,
                    .aloneLimit = 0.336F,
                    .galleryLimit = 0.391F,
                    .rivalShare = 0.5F,
                    .groupLimit = 0.393F,
                    .marginScale = 0.67F,
                    .weight = 2,
                    .sameInVideo = 0.87F}};

const RecognitionModel wideFaceModel{.id = "mobilefacenet-wide/0cd2629f7111b821",
                                     .size = WideFaceNet::outputs,
                                     .side = WideFaceNet::format.side,
                                     .align = fivePointSquare,
                                     .embed =
                                         [](const Networks& networks, const cv::Mat& crop, Workspace& workspace) {
                                             return outputsOf(
                                                 forward(*networks.pack.value().wideFaceNet, crop, workspace));
                                         },
                                     .calibration = {.centres = "centres-mobilefacenet-wide.json",
                                                     .crowdingNeighbours = 5,
                                                     .crowdingShare = 0.6F,
                                                     .aloneLimit = 0.235F,
                                                     .galleryLimit = 0.203F,
                                                     .rivalShare = 1,
                                                     .mostEasing = 0.06F,
                                                     .groupLimit = 0.209F,
                                                     .marginScale = 1,
                                                     .weight = 4,
                                                     .sameInVideo = 0.95F}};

} // namespace mien
