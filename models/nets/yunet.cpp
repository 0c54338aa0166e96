#include "models/nets/yunet.h"

namespace mien {
namespace {

constexpr std::size_t rectifiedUnits = 17;

/// Adds to each pixel of `fine` the one of `coarse`, at half its size, that it lies in.
void addDoubled(const Tensor& coarse, const Tensor& fine) {
    for (int y = 0; y < fine.height; ++y) {
        for (int x = 0; x < fine.width; ++x) {
            const float* from = coarse.at(y / 2, x / 2);
            float* to = fine.at(y, x);
            for (int channel = 0; channel < fine.channels; ++channel)
                to[channel] += from[channel];
        }
    }
}

} // namespace

YuNet::YuNet(std::vector<Filter> filters, const Kernels& kernels)
    : entry_(kernels, std::move(filters.at(0)).with(Activation::Relu), 2, Padding::Symmetric),
      pool_(kernels, 2, Padding::Valid) {
    require(filters.size() == 1 + 2 * (rectifiedUnits + 4 * strides.size()), "these are not YuNet's 59 convolutions");
    for (std::size_t unit = 0; unit < rectifiedUnits; ++unit)
        units_.push_back(
            {{kernels, filters[1 + 2 * unit]}, {kernels, std::move(filters[2 + 2 * unit]).with(Activation::Relu), 1}});

    // The file has four heads for each stride: class, box, object and points. They run as one.
    for (std::size_t level = 0; level < strides.size(); ++level) {
        const auto head = [&](std::size_t kind) { return 1 + 2 * (rectifiedUnits + kind * strides.size() + level); };
        for (const std::size_t kind : {2, 1, 3})
            for (const std::size_t half : {0, 1})
                filters[head(0) + half].appendOutputs(filters[head(kind) + half]);
        require(filters[head(0)].outputs == points + 10, "these are not YuNet's heads");
        units_.push_back({{kernels, filters[head(0)]}, {kernels, filters[head(0) + 1], 1}});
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
            addDoubled(maps[level + 1], maps[level]);
        maps[level] = run({&units_[13 - level].pointwise, &units_[13 - level].depthwise}, maps[level], workspace);
    }
    for (std::size_t level = 0; level < maps.size(); ++level)
        maps[level] = through(maps[level], 14 + level, rectifiedUnits + level);
    return maps;
}

} // namespace mien
