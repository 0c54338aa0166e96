#pragma once

#include "models/core/layer.h"

namespace mien {

/// The maximum of a 2x2 or 3x3 window, at stride 2.
class MaxPool : public Layer {
public:
    MaxPool(const Kernels& kernels, int size, Padding padding) : Layer(kernels, {size, size, 2, padding}) {
        require(size == 2 || size == 3, "max pooling takes a 2x2 or 3x3 window");
    }

    void compute(const Maps& maps, Workspace& /*workspace*/) const override {
        kernels().maxPool(maps, window().height);
    }
};

/// The mean of a square window, at stride 2, without padding.
class AveragePool : public Layer {
public:
    AveragePool(const Kernels& kernels, int size) : Layer(kernels, {size, size, 2, Padding::Valid}) {}

    bool takesResidual() const override { return false; }
    void compute(const Maps& maps, Workspace& /*workspace*/) const override {
        kernels().averagePool(maps, window().height, window().width);
    }
};

} // namespace mien
