#pragma once

#include "models/core/kernels.h"
#include "models/core/workspace.h"

namespace mien {

/// Weight matrices of one size, laid out for `Kernels::multiply`, one after the other in memory.
class PackedMatrices {
public:
    enum class Form {
        Floats,
        Best,    ///< integers, if the kernels support them and the matrix is large enough to gain
        Picture, ///< integers, for `Kernels::convolvePicture`
    };

    PackedMatrices(const Kernels& kernels, int count, int depth, int outputs, Form form);

    /// Packs a row-major depth x outputs matrix as number `index`.
    void set(int index, const float* matrix);

    const Panels* panels() const { return panels_.data(); }
    bool areIntegers() const { return integers_; }

    /// The scratch memory for a product of `rows` rows. Empty for float weights.
    FeatureMap scratch(int rows, Workspace& workspace) const;

private:
    int wordRows() const { return isForPicture_ ? depth_ / 2 : integers_ ? pairsIn(depth_, kernels_->lanes) : depth_; }

    const Kernels* kernels_;
    int depth_;
    int outputs_;
    bool isForPicture_;
    bool integers_;
    AlignedFloats words_;
    std::vector<float> scales_;
    std::vector<Panels> panels_;
};

} // namespace mien
