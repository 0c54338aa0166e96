#pragma once

#include "vision/gallery/database.h"

namespace mien {

constexpr std::int64_t galleryApplicationId = 0x4D69656E; // "Mien"
constexpr std::int64_t newestGalleryFormat = 3;

/// Brings a blank or older file to the newest format, in one transaction.
void migrateGallery(const Database& database);

/// The same for a connection that only reads. The file stays as it is.
Database migratedInMemory(Database database, std::int64_t format);

} // namespace mien
