#pragma once

#include "models/core/filter.h"
#include "models/core/layer.h"
#include "models/core/packed_matrices.h"

#include <optional>

namespace mien {

/// A convolution of any size and stride, as a matrix product. With a window as large as the input, it is a dense layer.
class Convolution : public Layer {
public:
    Convolution(const Kernels& kernels, const Filter& filter, int stride = 1, Padding padding = Padding::Valid);

    void compute(const Maps& maps, Workspace& workspace) const override;

private:
    void multiply(const Tensor& input, int segments, const Maps& maps, Workspace& workspace) const;

    PackedMatrices weights_;
    std::optional<PackedMatrices> pictureWeights_;
    PackedEpilogue epilogue_;
};

} // namespace mien
