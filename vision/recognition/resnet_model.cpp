#include "models/networks.h"
#include "vision/faces/network_input.h"
#include "vision/recognition/recognition_models.h"

namespace mien {

const RecognitionModel resnetModel{
    .id = "dlib-resnet-29/412566a2b8d814d8", // with the start of the SHA-256 of its first shard
    .size = EmbeddingNet::outputs,
    .side = EmbeddingNet::format.side,
    .align = chipSquare,
    .embed = [](const Networks& networks, const cv::Mat& crop,
                Workspace& workspace) { return outputsOf(forward(*networks.embedding, crop, workspace)); },
    .calibration = {.centres = "centres.json",
                    .crowdingNeighbours = 3,
                    .usualCrowding = 0.35F,
                    .galleryLimit = 0.061F,
                    .limitPerDecade = 0.031F,
                    .pairLimit = 0.06F,
                    .marginScale = 1,
                    .weight = 1,
                    .sameInVideo = 0.45F}};

const Descriptor& primaryOf(const Descriptors& descriptors) {
    const Descriptor* found = findDescriptor(descriptors, primaryModel);
    require(found != nullptr, "the face has not been described");
    return *found;
}

} // namespace mien
