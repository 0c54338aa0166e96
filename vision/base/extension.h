#pragma once

#include <algorithm>
#include <filesystem>

namespace mien {

/// In lower case, with its dot.
inline std::string extensionOf(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    return extension;
}

} // namespace mien
