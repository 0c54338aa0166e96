#pragma once

#include "models/core/kernels.h"
#include "models/core/workspace.h"

namespace mien {

/// Weight matrices of one size, laid out for `Kernels::multiply`, one after the other in memory.
class PackedMatrices {
public:
    /// `allowIntegers` is false where the input rows can't take the form that integer products need.
    PackedMatrices(const Kernels& kernels, int count, int depth, int outputs, bool allowIntegers);

    /// Packs a row-major depth x outputs matrix as number `index`.
    void set(int index, const float* matrix);

    const Panels* panels() const { return panels_.data(); }
    bool areIntegers() const { return integers_; }

    /// What a product of `rows` rows needs as its scratch. Float weights need none.
    FeatureMap scratch(int rows, Workspace& workspace) const;

private:
    int wordRows() const { return integers_ ? divideRoundingUp(depth_, 2) : depth_; }

    const Kernels* kernels_;
    int depth_;
    int outputs_;
    bool integers_;
    AlignedFloats words_;
    std::vector<float> scales_;
    std::vector<Panels> panels_;
};

} // namespace mien
