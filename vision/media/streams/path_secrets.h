#pragma once

#include <optional>
#include <string>
#include <vector>

// Every part of an address's path and query counts as secret unless it is plainly harmless. A removed value leaves a
// blank, as in "?token=". Any other removed part leaves a gap, as in "/***/live".
namespace mien {

constexpr std::string_view secretGap = "***";

struct MaskedPath {
    std::string text;
    std::vector<std::size_t> blanks; ///< where values were taken out
};

/// Removes the secrets from a path. The words of the camera's `name` count as harmless.
MaskedPath maskPath(const std::string& path, const std::string& name = {});

bool hasGap(const std::string& path);

/// Whether filling the blanks and gaps of `mask` can give `path`.
bool fitsMask(const std::string& path, const std::string& mask);

struct PathSpan {
    std::size_t start;
    std::size_t size;
};

/// Where in the path a password belongs: a blank value, or else a value whose key suggests a secret.
std::optional<PathSpan> placeForSecret(const std::string& path);

} // namespace mien
