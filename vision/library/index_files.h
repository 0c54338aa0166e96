#pragma once

#include "vision/base/error.h"
#include "vision/gallery/database.h"

// Each remembered folder has one index file, in a folder beside the gallery.
namespace mien {

/// The canonical absolute path, as far as the path exists.
std::filesystem::path resolvedPath(const std::filesystem::path& path);
/// Also true for the folder itself. Both paths must be resolved.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);
/// The file's size and modification time, which, unlike its inode, survive remounting the disk.
std::string stampOfPhoto(const std::filesystem::path& file);

std::filesystem::path indexFileOf(const std::filesystem::path& folder, const std::filesystem::path& gallery);
/// If the folder was remembered under an earlier name, moves that index to the new name. Throws Error.
void followRenaming(const std::filesystem::path& folder, const std::filesystem::path& gallery);

/// An empty index in memory. `file` is used only in messages.
Database blankIndex(const std::filesystem::path& file, const std::filesystem::path& folder);
/// Empty if the file is missing or blank. Migrates an older format. Throws Error if damaged, foreign or newer.
std::optional<Database> openIndexFile(const std::filesystem::path& file);

struct RememberedFolder {
    std::filesystem::path folder; ///< equal to `index` if the index can't be read
    std::filesystem::path index;
    std::optional<Error> trouble = {};
};

/// Throws Error.
std::vector<RememberedFolder> rememberedFolders(const std::filesystem::path& gallery);

/// Throws Error.
void eraseIndexFile(const std::filesystem::path& file);

} // namespace mien
