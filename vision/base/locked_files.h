#pragma once

#include <filesystem>
#include <memory>

// Closing any descriptor of a file drops all of the process's POSIX locks on it. So while SQLite has a file open,
// nothing else in Mien may open it, not even to see what kind of file it is.
namespace mien {

/// The file counts as locked for as long as the result is kept.
[[nodiscard]] std::shared_ptr<const void> markLocked(const std::filesystem::path& file);

/// Also recognises links to a marked file.
bool isLocked(const std::filesystem::path& file);

} // namespace mien
