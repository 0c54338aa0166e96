#pragma once

#include "vision/gallery/database.h"

// The gallery's file format, which docs/gallery.md describes.
namespace mien {

enum class Access {
    Read,  ///< a missing file reads as an empty gallery, and is not created
    Write, ///< a missing file is created, for its owner alone; an existing one is first checked for damage
};

/// Throws Error, and leaves the file untouched, if it is foreign, damaged, newer, or made with another model.
Database openGalleryFile(const std::filesystem::path& file, Access access);

bool isSqliteFile(const std::filesystem::path& file);

} // namespace mien
