#pragma once

#include "vision/gallery/database.h"

namespace mien {

constexpr std::int64_t galleryApplicationId = 0x4D69656E; // "Mien"
constexpr std::int64_t newestGalleryFormat = 3;

/// Brings a blank or older file to the newest format, in one transaction.
void migrateGallery(const Database& database);

/// Migrates in memory, for a read-only connection. The file is not changed.
Database migratedInMemory(Database database, std::int64_t format);

} // namespace mien
