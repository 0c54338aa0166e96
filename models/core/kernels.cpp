#include "models/core/kernels.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/core/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/core/kernels/depthwise-inl.h"
#include "models/core/kernels/pooling-inl.h"
#include "models/core/kernels/quantised-inl.h"
#include "models/core/kernels/winograd-inl.h"

namespace mien::HWY_NAMESPACE {

const Kernels* kernelTable(Precision precision) {
    const auto table = [](Precision offered) {
        return Kernels{hwy::TargetName(HWY_TARGET),
                       offered,
                       lanes,
                       panelVectors,
                       multiply,
                       winograd,
                       depthwise,
                       maxPool,
                       averagePool};
    };
    static const Kernels floats = table(Precision::Float);
    static const Kernels reduced = table(Precision::Reduced);
    return hasIntegerProducts && precision == Precision::Reduced ? &reduced : &floats;
}

} // namespace mien::HWY_NAMESPACE

#if HWY_ONCE
namespace mien {

HWY_EXPORT(kernelTable);

const Kernels& bestKernels(Precision precision) {
    return *HWY_DYNAMIC_DISPATCH(kernelTable)(precision);
}

std::vector<const Kernels*> supportedKernels(Precision precision) {
    std::vector<const Kernels*> tables;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        tables.push_back(&bestKernels(precision));
    }
    hwy::SetSupportedTargetsForTest(0);
    return tables;
}

} // namespace mien
#endif
