#pragma once

#include "models/core/layer.h"

namespace mien {

/// The maximum of a 2x2, 3x3 or 5x5 window.
class MaxPool : public Layer {
public:
    MaxPool(const Kernels& kernels, int size, Padding padding, int stride = 2)
        : Layer(kernels, {size, size, stride, padding}) {
        require(size == 2 || size == 3 || size == 5, "max pooling takes a 5x5, 2x2 or 3x3 window");
    }

    void compute(const Maps& maps, Workspace& /*workspace*/) const override {
        kernels().maxPool(maps, window().height);
    }
};

/// The mean of a square window, without padding.
class AveragePool : public Layer {
public:
    AveragePool(const Kernels& kernels, int size, int stride = 2)
        : Layer(kernels, {size, size, stride, Padding::Valid}) {}

    bool takesResidual() const override { return false; }
    void compute(const Maps& maps, Workspace& /*workspace*/) const override {
        kernels().averagePool(maps, window().height, window().width);
    }
};

} // namespace mien
