#include "models/nets/yunet.h"

namespace mien {
namespace {

constexpr std::size_t rectifiedUnits = 17;

/// Adds `coarse` to `fine`, upsampled twofold by nearest neighbour.
void addUpsampled(const Tensor& coarse, const Tensor& fine) {
    for (int y = 0; y < fine.height; ++y) {
        for (int x = 0; x < fine.width; ++x) {
            const float* from = coarse.at(y / 2, x / 2);
            float* to = fine.at(y, x);
            for (int channel = 0; channel < fine.channels; ++channel)
                to[channel] += from[channel];
        }
    }
}

/// A unit's pointwise filter, and the depthwise one that follows it.
std::pair<Filter, Filter> readUnit(const Weights& weights, std::size_t unit, int inputs, int outputs) {
    const int first = 1 + 2 * static_cast<int>(unit);
    return {readNumbered(weights, first, 1, inputs, outputs), readNumbered(weights, first + 1, 3, 1, outputs)};
}

} // namespace

YuNet::YuNet(const Weights& weights, const Kernels& kernels)
    : entry_(kernels, readNumbered(weights, 0, 3, 3, 16).with(Activation::Relu), 2, Padding::Symmetric),
      pool_(kernels, 2, Padding::Valid) {
    for (std::size_t unit = 0; unit < rectifiedUnits; ++unit) {
        auto [pointwise, depthwise] = readUnit(weights, unit, unit < 3 ? 16 : 64, unit < 2 ? 16 : 64);
        units_.push_back({{kernels, pointwise}, {kernels, std::move(depthwise).with(Activation::Relu), 1}});
    }
    // The graph has four heads for each stride: class, box, object and points. They run as one, in `Channel`'s order.
    for (std::size_t level = 0; level < strides.size(); ++level) {
        auto [pointwise, depthwise] = readUnit(weights, rectifiedUnits + level, 64, 1);
        for (const auto& [head, outputs] : {std::pair(2, 1), std::pair(1, 4), std::pair(3, 10)}) {
            const auto more = readUnit(weights, rectifiedUnits + head * strides.size() + level, 64, outputs);
            pointwise.appendOutputs(more.first);
            depthwise.appendOutputs(more.second);
        }
        units_.push_back({{kernels, pointwise}, {kernels, depthwise, 1}});
    }
}

std::array<FeatureMap, 3> YuNet::forward(const Tensor& picture, Workspace& workspace) const {
    require(picture.height % format.side == 0 && picture.width % format.side == 0,
            "the input's shape is no multiple of 32");
    const auto through = [&](const Tensor& input, std::size_t first, std::size_t second) {
        return run(
            {&units_[first].pointwise, &units_[first].depthwise, &units_[second].pointwise, &units_[second].depthwise},
            input, workspace);
    };
    const auto halved = [&](const Tensor& input) { return run({&pool_}, input, workspace); };

    FeatureMap x = run({&entry_, &units_[0].pointwise, &units_[0].depthwise, &pool_}, picture, workspace);
    x = run({&units_[1].pointwise, &units_[1].depthwise, &units_[2].pointwise, &units_[2].depthwise,
             &units_[3].pointwise, &units_[3].depthwise, &units_[4].pointwise, &units_[4].depthwise, &pool_},
            x, workspace);
    std::array<FeatureMap, 3> maps;
    maps[0] = through(x, 5, 6);
    maps[1] = through(halved(maps[0]), 7, 8);
    maps[2] = through(halved(maps[1]), 9, 10);

    for (std::size_t level = maps.size(); level-- > 0;) {
        if (level + 1 < maps.size())
            addUpsampled(maps[level + 1], maps[level]);
        maps[level] = run({&units_[13 - level].pointwise, &units_[13 - level].depthwise}, maps[level], workspace);
    }
    for (std::size_t level = 0; level < maps.size(); ++level)
        maps[level] = through(maps[level], 14 + level, rectifiedUnits + level);
    return maps;
}

} // namespace mien
