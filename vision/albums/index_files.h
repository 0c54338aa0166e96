#pragma once

#include "vision/error.h"
#include "vision/gallery/database.h"

#include <vector>

// Where remembered folders' indexes are: a file each, in a folder beside the gallery whose people they name.
namespace mien {

std::filesystem::path indexFileOf(const std::filesystem::path& folder, const std::filesystem::path& gallery);

/// An empty one in memory, which bears the file's name.
Database blankIndex(const std::filesystem::path& file, const std::filesystem::path& folder);
/// Nothing if there is no such file, or nothing in it yet. Throws Error if it is damaged, foreign or newer.
std::optional<Database> openIndexFile(const std::filesystem::path& file);

struct RememberedFolder {
    std::filesystem::path folder; ///< the same as `index` if that can't be read
    std::filesystem::path index;
    std::optional<Error> trouble = {};
};

/// Throws Error.
std::vector<RememberedFolder> rememberedFolders(const std::filesystem::path& gallery);

/// Throws Error.
void eraseIndexFile(const std::filesystem::path& file);

} // namespace mien
