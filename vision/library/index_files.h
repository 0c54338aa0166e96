#pragma once

#include "vision/base/error.h"
#include "vision/gallery/database.h"

// Where remembered folders' indexes are: a file each, in a folder beside the gallery whose people they name.
namespace mien {

/// The same for every spelling of it, as far as it exists.
std::filesystem::path resolvedPath(const std::filesystem::path& path);
/// Or is that folder. Both must be resolved.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);
/// Its size and time, which unlike its inode outlast a disk's being plugged in again.
std::string stampOfPhoto(const std::filesystem::path& file);

std::filesystem::path indexFileOf(const std::filesystem::path& folder, const std::filesystem::path& gallery);
/// If the folder was remembered under a name that it no longer has, gives it that index. Throws Error.
void followRenaming(const std::filesystem::path& folder, const std::filesystem::path& gallery);

/// An empty one in memory, which bears the file's name.
Database blankIndex(const std::filesystem::path& file, const std::filesystem::path& folder);
/// Nothing if there is no such file, or nothing in it yet. An older format is migrated. Throws Error if it is damaged,
/// foreign or newer.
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
