#pragma once

#include "models/core/pooling.h"
#include "models/nets/common.h"

namespace mien {

/// A small Xception.
class AgeGenderNet {
public:
    static constexpr InputFormat format{112, faceMean, 1.0F / 256};

    struct Output {
        float years;
        std::array<float, 2> genderLogits; ///< male, female
    };

    explicit AgeGenderNet(const Weights& weights, const Kernels& kernels = bestKernels());

    Output forward(const Tensor& face, Workspace& workspace) const;

private:
    struct Reduction {
        Reduction(const Weights& weights, const Kernels& kernels, const std::string& name, int inputs);
        FeatureMap forward(const Tensor& input, Workspace& workspace) const;

        Separable first;
        Separable second;
        MaxPool pool;
        Convolution shortcut;
    };

    using Middle = std::array<Separable, 3>;

    Convolution entry_;
    std::array<Reduction, 3> reductions_;
    std::array<Middle, 2> middles_;
    Separable exit_;
    AveragePool mean_;
    Convolution heads_;
};

} // namespace mien
