#pragma once

#include "vision/gallery/database.h"

// The gallery's file formats, which docs/gallery.md describes.
namespace mien {

/// To each, a missing file is an empty gallery.
enum class Access {
    Read,  ///< changes nothing, and reads an older format as it is
    Amend, ///< checks the file for damage, and migrates it to the newest format
    Write, ///< the same, and creates a missing file, for its owner alone
};

/// Stands for one change to the people or settings, and for the state that it left. No two files have the same one,
/// unless one is a copy of the other.
using Revision = std::int64_t;

/// A positive id that no gallery has yet, with room to count on from it.
std::int64_t randomId();

/// Its tables are those of the newest format. Throws Error, and leaves the file untouched, if it is foreign, damaged,
/// newer, or made with another model. A file that has the revision `checked` is not checked for damage again.
Database openGalleryFile(const std::filesystem::path& file, Access access, std::optional<Revision> checked = {});

Database openScratchGallery(const std::filesystem::path& file);

bool hasRevision(const Database& gallery, Revision revision);

/// Notes that the file must be rewritten, in the transaction that erases something from it.
void oweRewrite(const Database& gallery);

bool isSqliteFile(const std::filesystem::path& file);

} // namespace mien
