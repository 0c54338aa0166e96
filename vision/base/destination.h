#pragma once

#include <concepts>
#include <filesystem>

namespace mien {

/// Where to write. By default an existing file is not replaced: that needs `--force`, or a confirmation in the window.
struct Destination {
    Destination() = default;
    template <std::convertible_to<std::filesystem::path> Path>
    Destination(const Path& where, bool replaces = false) : path(where), mayReplace(replaces) {}

    std::filesystem::path path;
    bool mayReplace = false;
};

} // namespace mien
