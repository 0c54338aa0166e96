#include "models/nets/liveness_net.h"

#include <algorithm>
#include <cmath>

namespace mien {

LivenessNet::LivenessNet(const Weights& weights, const Kernels& kernels)
    : opening_(kernels, readNumbered(weights, 0, 3, 3, 32), 2, Padding::Symmetric),
      openingDepthwise_(kernels, readNumbered(weights, 1, 3, 1, 32), 1),
      features_(kernels, readNumbered(weights, 47, 1, 128, 512)),
      classes_(kernels, readNumbered(weights, 48, 5, 512, 3)) {
    int number = 2;
    int inputs = 32;
    // The first block of a stage halves the map. The others add to their input.
    for (const auto& [count, outputs] : {std::pair(5, 64), {7, 128}, {3, 128}}) {
        for (int block = 0; block < count; ++block, number += 3, inputs = outputs) {
            const int expanded = weights.shape("conv" + std::to_string(number) + "/bias", 1)[0];
            blocks_.push_back({{{kernels, readNumbered(weights, number, 1, inputs, expanded)},
                                {kernels, readNumbered(weights, number + 1, 3, 1, expanded), block == 0 ? 2 : 1, false,
                                 Padding::Symmetric},
                                {kernels, readNumbered(weights, number + 2, 1, expanded, outputs)},
                                block > 0},
                               {}});
            const std::string squeeze = "squeeze" + std::to_string(number + 2);
            const std::string excite = "excite" + std::to_string(number + 2);
            if (block > 0 && weights.contains(squeeze + "/kernel"))
                blocks_.back().gate.emplace(Gate{
                    {kernels, readKernel(weights, squeeze + "/kernel", squeeze + "/bias", 1, outputs, outputs / 4)
                                  .with(Activation::Relu)},
                    {kernels, readKernel(weights, excite + "/kernel", excite + "/bias", 1, outputs / 4, outputs)}});
        }
    }
}

FeatureMap LivenessNet::runGated(const InvertedResidual& layers, const Gate& gate, const Tensor& input,
                                 Workspace& workspace) {
    FeatureMap map = run({&layers.expand, &layers.depthwise, &layers.project}, input, workspace);
    const FeatureMap mean = workspace.allocate({1, 1, map.channels});
    std::fill_n(mean.data, map.channels, 0.0F);
    const float share = 1 / static_cast<float>(map.height * map.width);
    for (int y = 0; y < map.height; ++y)
        for (int x = 0; x < map.width; ++x)
            std::transform(mean.data, mean.data + map.channels, map.at(y, x), mean.data,
                           [share](float sum, float value) { return sum + share * value; });
    const FeatureMap weight = run({&gate.squeeze, &gate.excite}, mean, workspace);
    std::transform(weight.data, weight.data + map.channels, weight.data,
                   [](float logit) { return 1 / (1 + std::exp(-logit)); });
    for (int y = 0; y < map.height; ++y) {
        for (int x = 0; x < map.width; ++x) {
            float* values = map.at(y, x);
            const float* kept = input.at(y, x);
            for (int channel = 0; channel < map.channels; ++channel)
                values[channel] = kept[channel] + weight.data[channel] * values[channel];
        }
    }
    return map;
}

FeatureMap LivenessNet::forward(const Tensor& crop, Workspace& workspace) const {
    requireInput(crop, format);
    const InvertedResidual& first = blocks_.front().layers;
    FeatureMap x =
        run({&opening_, &openingDepthwise_, &first.expand, &first.depthwise, &first.project}, crop, workspace);
    for (const Block& block : std::span(blocks_).subspan(1))
        x = block.gate ? runGated(block.layers, *block.gate, x, workspace)
                       : runBlocks({&block.layers, 1}, x, workspace);
    return run({&features_, &classes_}, x, workspace);
}

} // namespace mien
