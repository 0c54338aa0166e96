#pragma once

#include <cstdint>
#include <filesystem>

namespace mien::test {

/// The "lowbias32" integer hash, with its top 24 bits mapped to [-1, 1).
double noise(std::uint32_t index);

/// Writes the MobileNetV2 1.3 layers model with untrained, reproducible weights, and returns its model.json.
std::filesystem::path writeSeededMobileNet(const std::filesystem::path& folder);

} // namespace mien::test
