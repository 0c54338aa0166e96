#pragma once

#include <concepts>
#include <filesystem>

namespace mien {

/// Where to write. A bare path never replaces a file: that takes `--force`, or a yes in the window.
struct Destination {
    Destination() = default;
    template <std::convertible_to<std::filesystem::path> Path>
    Destination(const Path& where, bool replaces = false) : path(where), mayReplace(replaces) {}

    std::filesystem::path path;
    bool mayReplace = false;
};

} // namespace mien
