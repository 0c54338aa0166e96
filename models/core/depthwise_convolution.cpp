#include "models/core/depthwise_convolution.h"

#include <algorithm>

namespace mien {

DepthwiseConvolution::DepthwiseConvolution(const Kernels& kernels, const Filter& filter, int stride, bool rectifyInput)
    : Layer(kernels, {3, 3, stride, Padding::Same}, filter.outputs, filter.outputs), epilogue_(kernels, filter),
      rectifyInput_(rectifyInput) {
    require(filter.height == 3 && filter.width == 3 && filter.inputs == 1, "a depthwise filter is 3x3x1");
    require(stride <= 2, "a depthwise layer has a stride of 1 or 2");
    const std::size_t padded = roundUp(filter.outputs, kernels.lanes);
    weights_ = AlignedFloats::zeros(9 * padded);
    for (std::size_t tap = 0; tap < 9; ++tap)
        std::copy_n(filter.weights.data() + tap * filter.outputs, filter.outputs, weights_.data() + tap * padded);
}

void DepthwiseConvolution::compute(const Maps& maps, Workspace& /*workspace*/) const {
    kernels().depthwise(maps, weights_.data(), epilogue_.get(), rectifyInput_);
}

} // namespace mien
