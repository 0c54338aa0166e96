#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mien {

/// Reads a classifier's class names from a UTF-8 file of at most 1 MiB: one name per line, or the `labels` of Teachable
/// Machine's `metadata.json`. Without the file, the names are "class 0", "class 1" and so on. Throws ModelError unless
/// there are exactly `classes` distinct names.
std::vector<std::string> readLabels(const std::filesystem::path& file, int classes);

} // namespace mien
