#pragma once

#include "models/core/filter.h"
#include "models/core/layer.h"
#include "models/core/packed_matrices.h"

namespace mien {

/// A 3x3 convolution at stride 1 that computes `tile` x `tile` outputs from (tile + 2)^2 products, not 9 tile^2.
/// Its weights grow by (tile + 2)^2 / 9, so small maps want small tiles. `tile` is 2, 3 or 4.
class WinogradConvolution : public Layer {
public:
    WinogradConvolution(const Kernels& kernels, const Filter& filter, int tile, Padding padding);

    int rowMultiple(int outputWidth) const override;
    void compute(const Maps& maps, Workspace& workspace) const override;

private:
    int tile_;
    PackedMatrices weights_;
    PackedEpilogue epilogue_;
};

} // namespace mien
