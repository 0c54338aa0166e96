#pragma once

#include <optional>
#include <string>
#include <vector>

// An address's path, with its query, is secret except where it is plainly not. What is left out of it is a blank, as
// in "?token=", or a gap, as in "/***/live".
namespace mien {

constexpr std::string_view secretGap = "***";

struct MaskedPath {
    std::string text;
    std::vector<std::size_t> blanks; ///< where values were taken out
};

/// The words of the camera's `name` are plain too.
MaskedPath maskPath(const std::string& path, const std::string& name = {});

bool hasGap(const std::string& path);

/// Whether filling its blanks and gaps can give `path`.
bool fitsMask(const std::string& path, const std::string& mask);

struct PathSpan {
    std::size_t start;
    std::size_t size;
};

/// The value that a password is meant for: a blank one, or else one whose key says so.
std::optional<PathSpan> placeForSecret(const std::string& path);

} // namespace mien
