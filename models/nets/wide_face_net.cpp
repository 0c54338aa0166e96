#include "models/nets/wide_face_net.h"

namespace mien {
namespace {

/// The first block of a stage halves the map. The others keep its size and channels, and add to their input.
struct WideStage {
    int blocks;
    int firstExpanded;
    int outputs;
};

constexpr std::array<WideStage, 3> wideStages{{{5, 128, 128}, {7, 256, 256}, {3, 512, 256}}};

} // namespace

WideFaceNet::WideFaceNet(const Weights& weights, const Kernels& kernels)
    : opening_(kernels, readNumbered(weights, 0, 3, 3, 128), 2, Padding::Symmetric),
      openingDepthwise_(kernels, readNumbered(weights, 1, 3, 1, 128), 1),
      features_(kernels, readNumbered(weights, 47, 1, 256, 512)),
      narrowing_(kernels, readNumbered(weights, 48, 1, 512, 64)),
      dense_(kernels, readNumbered(weights, 49, 1, 7 * 7 * 64, outputs)) {
    int number = 2;
    int channels = 128;
    for (const WideStage& stage : wideStages) {
        for (int block = 0; block < stage.blocks; ++block, number += 3) {
            const int expanded = block == 0 ? stage.firstExpanded : channels;
            blocks_.push_back({{kernels, readNumbered(weights, number, 1, channels, expanded)},
                               {kernels, readNumbered(weights, number + 1, 3, 1, expanded), block == 0 ? 2 : 1, false,
                                Padding::Symmetric},
                               {kernels, readNumbered(weights, number + 2, 1, expanded, stage.outputs)},
                               block > 0});
            channels = stage.outputs;
        }
    }
}

FeatureMap WideFaceNet::forward(const Tensor& face, Workspace& workspace) const {
    requireInput(face, format);
    // One chain as far as the first halving, so that the largest maps never leave the cache.
    const InvertedResidual& first = blocks_.front();
    FeatureMap x =
        run({&opening_, &openingDepthwise_, &first.expand, &first.depthwise, &first.project}, face, workspace);
    x = runBlocks(std::span(blocks_).subspan(1), x, workspace);
    x = run({&features_, &narrowing_}, x, workspace);
    FeatureMap embedding = run({&dense_}, Tensor::packed(x.data, {1, 1, x.height * x.width * x.channels}), workspace);
    scaleToUnitLength({embedding.data, outputs});
    return embedding;
}

} // namespace mien
