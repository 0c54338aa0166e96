#include "models/core/kernels.h"

#include <string>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/core/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/core/kernels/bytes-inl.h"
#include "models/core/kernels/depthwise-inl.h"
#include "models/core/kernels/picture-inl.h"
#include "models/core/kernels/pooling-inl.h"
#include "models/core/kernels/quantised-inl.h"
#include "models/core/kernels/winograd-inl.h"

namespace mien::HWY_NAMESPACE {

const Kernels* kernelTable(Precision precision, bool mayUseVnni) {
    static const std::string fusedName = hwy::TargetName(HWY_TARGET) + std::string("+VNNI");
    const auto table = [](Precision offered, bool fuses) {
        return Kernels{fuses ? fusedName.c_str() : hwy::TargetName(HWY_TARGET),
                       offered,
                       fuses,
                       lanes,
                       panelVectors,
                       multiply,
                       convolvePicture,
                       winograd,
                       depthwise,
                       maxPool,
                       averagePool,
                       byteProducts};
    };
    static const Kernels floats = table(Precision::Float, false);
    static const Kernels reduced = table(Precision::Reduced, false);
    static const Kernels fused = table(Precision::Reduced, cpuHasVnni());
    if (!hasIntegerProducts || precision == Precision::Float)
        return &floats;
    return mayUseVnni && fused.hasVnni ? &fused : &reduced;
}

} // namespace mien::HWY_NAMESPACE

#if HWY_ONCE
namespace mien {

HWY_EXPORT(kernelTable);

const Kernels& bestKernels(Precision precision) {
    return *HWY_DYNAMIC_DISPATCH(kernelTable)(precision, true);
}

std::vector<const Kernels*> supportedKernels(Precision precision) {
    std::vector<const Kernels*> tables;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        tables.push_back(&bestKernels(precision));
        if (tables.back()->hasVnni)
            tables.push_back(HWY_DYNAMIC_DISPATCH(kernelTable)(precision, false));
    }
    hwy::SetSupportedTargetsForTest(0);
    return tables;
}

} // namespace mien
#endif
