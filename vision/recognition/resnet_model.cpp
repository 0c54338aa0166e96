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
                    .crowdingShare = 1,
                    .aloneLimit = 0.0069F,
                    .galleryLimit = 0.0300F,
                    .rivalShare = 0.5F,
                    .groupLimit = 0.0118F,
                    .marginScale = 6.91F,
                    .weight = 1,
                    .sameInVideo = 0.45F}};

} // namespace mien
