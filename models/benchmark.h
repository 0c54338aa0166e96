#pragma once

#include "models/networks.h"

#include <chrono>

namespace mien {

struct Timing {
    std::string workload;
    double milliseconds; ///< the median
};

/// Times each network on the calling thread, from normalised input to outputs, for about `eachFor`. P-Net gets 384x288
/// pixels, YuNet 640x384, R-Net 64 crops, O-Net 8 crops, and every other network one input.
std::vector<Timing> timeNetworks(const Networks& networks, std::chrono::milliseconds eachFor);

} // namespace mien
