#pragma once

#include "models/core/aligned_floats.h"
#include "models/core/kernels.h"

#include <span>
#include <vector>

namespace mien {

/// A layer's weights as a model file has them, before packing.
struct Filter {
    int height = 1;
    int width = 1;
    int inputs = 0; ///< 1 for a depthwise filter
    int outputs = 0;
    std::vector<float> weights = {}; ///< height x width x inputs x outputs
    std::vector<float> bias = {};    ///< one for each output, or empty
    Activation activation = Activation::None;
    std::vector<float> slopes = {}; ///< PReLU's, one for each output

    Filter&& with(Activation chosen) && {
        activation = chosen;
        return std::move(*this);
    }

    /// Absorbs a following `x * scale + shift` on each output.
    void foldAffine(std::span<const float> scale, std::span<const float> shift);

    /// Swaps x and y, so that the filter does to a picture what it did to its transpose.
    void transpose();

    /// The one filter that does what this and then a 1x1 one do. Both need a bias, and this no activation.
    Filter followedBy(const Filter& next) const;

    /// Adds the outputs of another filter on the same inputs after this one's own.
    void appendOutputs(const Filter& other);
};

/// A filter's bias and slopes, padded to whole vectors.
class PackedEpilogue {
public:
    /// Throws std::invalid_argument unless all the filter's arrays have the sizes that its shape asks for.
    PackedEpilogue(const Kernels& kernels, const Filter& filter);

    const Epilogue& get() const { return epilogue_; }

private:
    AlignedFloats values_;
    Epilogue epilogue_;
};

} // namespace mien
