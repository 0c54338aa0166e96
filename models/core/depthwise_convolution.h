#pragma once

#include "models/core/filter.h"
#include "models/core/layer.h"

namespace mien {

/// A 3x3 convolution of each channel by itself, at stride 1 or 2, with padding.
class DepthwiseConvolution : public Layer {
public:
    /// `rectifyInput` applies ReLU as the input is read, for maps that another branch needs unrectified.
    DepthwiseConvolution(const Kernels& kernels, const Filter& filter, int stride, bool rectifyInput = false,
                         Padding padding = Padding::Same);

    bool takesResidual() const override { return false; }
    bool readsRingBuffers() const override { return true; }
    void compute(const Maps& maps, Workspace& workspace) const override;

private:
    AlignedFloats weights_;
    PackedEpilogue epilogue_;
    bool rectifyInput_;
};

} // namespace mien
