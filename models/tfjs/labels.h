#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mien {

/// The names of a classifier's classes, from a UTF-8 file of at most 1 MiB with one on each line, or from
/// the `labels` of Teachable Machine's `metadata.json`.
/// Without the file they are "class 0", "class 1" and so on. Throws ModelError unless there are `classes`
/// different names.
std::vector<std::string> readLabels(const std::filesystem::path& file, int classes);

} // namespace mien
