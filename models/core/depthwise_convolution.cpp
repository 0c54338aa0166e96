#include "models/core/depthwise_convolution.h"

#include <algorithm>

namespace mien {

DepthwiseConvolution::DepthwiseConvolution(const Kernels& kernels, const Filter& filter, int stride, bool rectifyInput,
                                           Padding padding)
    : Layer(kernels, {3, 3, stride, padding}, filter.outputs, filter.outputs), epilogue_(kernels, filter),
      rectifyInput_(rectifyInput) {
    require(filter.height == 3 && filter.width == 3 && filter.inputs == 1, "a depthwise filter is 3x3x1");
    require(stride <= 2 && padding != Padding::Valid, "a depthwise layer is padded, and has a stride of 1 or 2");
    const std::size_t lanes = kernels.lanes;
    const std::size_t channels = filter.outputs;
    weights_ = AlignedFloats::zeros(std::size_t{9} * roundUp(filter.outputs, kernels.lanes));
    for (std::size_t first = 0; first < channels; first += lanes)
        for (std::size_t tap = 0; tap < 9; ++tap)
            std::copy_n(filter.weights.data() + tap * channels + first, std::min(lanes, channels - first),
                        weights_.data() + 9 * first + tap * lanes);
}

void DepthwiseConvolution::compute(const Maps& maps, Workspace& /*workspace*/) const {
    kernels().depthwise(maps, weights_.data(), epilogue_.get(), rectifyInput_);
}

} // namespace mien
