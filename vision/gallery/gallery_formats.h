#pragma once

#include "vision/gallery/database.h"

namespace mien {

constexpr std::int64_t galleryApplicationId = 0x4D69656E; // "Mien"
constexpr std::int64_t newestGalleryFormat = 3;

/// Brings a blank or older file to the newest format, in one transaction.
void migrateGallery(const Database& database);

/// Lets this connection read a file of an older format as if it had been migrated, without changing it.
void viewAsNewestFormat(const Database& database);

} // namespace mien
