#pragma once

#include <array>

// What reading and writing a plan agree on.
namespace mien {

constexpr int planVersion = 1;
constexpr std::array<const char*, 3> trackKindNames{"face", "drawn", "failed"};
constexpr int seenFlag = 1;
constexpr int pinnedFlag = 2;

} // namespace mien
