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

    /// Swaps x and y, for a filter that was trained on transposed pictures.
    void transpose();

    /// Fuses this filter with the 1x1 filter `next`. Both need a bias, and this filter must have no activation.
    Filter followedBy(const Filter& next) const;

    /// Appends the output channels of `other`, which must take the same inputs.
    void appendOutputs(const Filter& other);

    /// One group of a grouped filter. Like the next two, it is for a filter with a bias and without slopes.
    Filter someOutputs(int first, int count) const;

    /// For a map whose parts, with these numbers of channels, each start at a multiple of `lanes`.
    Filter withInputGaps(const std::vector<int>& parts, int lanes) const;
    Filter withOutputGaps(const std::vector<int>& parts, int lanes) const;
};

/// A filter's bias and slopes, padded to whole vectors.
class PackedEpilogue {
public:
    /// Throws std::invalid_argument if the size of an array doesn't match the filter's shape.
    PackedEpilogue(const Kernels& kernels, const Filter& filter);

    const Epilogue& get() const { return epilogue_; }

private:
    AlignedFloats values_;
    Epilogue epilogue_;
};

} // namespace mien
