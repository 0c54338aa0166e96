#include "models/core/kernels.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/core/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/core/kernels/depthwise-inl.h"
#include "models/core/kernels/matrix-inl.h"
#include "models/core/kernels/pooling-inl.h"
#include "models/core/kernels/winograd-inl.h"

namespace mien::HWY_NAMESPACE {

const Kernels* kernelTable() {
    static const Kernels table{
        hwy::TargetName(HWY_TARGET), lanes, panelVectors, multiply, winograd, depthwise, maxPool, averagePool};
    return &table;
}

} // namespace mien::HWY_NAMESPACE

#if HWY_ONCE
namespace mien {

HWY_EXPORT(kernelTable);

const Kernels& bestKernels() {
    static const Kernels* const best = HWY_DYNAMIC_DISPATCH(kernelTable)();
    return *best;
}

std::vector<const Kernels*> supportedKernels() {
    std::vector<const Kernels*> tables;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        tables.push_back(HWY_DYNAMIC_DISPATCH(kernelTable)());
    }
    hwy::SetSupportedTargetsForTest(0);
    return tables;
}

} // namespace mien
#endif
