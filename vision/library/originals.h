#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/base/destination.h"
#include "vision/base/progress.h"
#include "vision/library/groups.h"

// Operations that read an album's original files. The originals are never changed.
namespace mien {

/// Describes the face afresh, with its crop. Throws Error if its photo is gone or has changed.
Sample sampleOf(const Album& album, std::size_t face, const Analyzer& analyzer);

/// Those of `facesToEnrol` that can still be read. Empty if all are too unclear. Throws Error only if every face fails.
std::vector<Sample> samplesToEnrol(const Album& album, std::span<const std::size_t> typicalFirst,
                                   const Analyzer& analyzer);

struct SavedFiles {
    int saved = 0;
    int present = 0;                  ///< were there already
    std::vector<Error> failures = {}; ///< each names a file
};

/// Throws Error unless the folder is new or empty.
void requireEmptyFolder(const std::filesystem::path& folder);

/// Saves crops as `Name/*.jpg`, which `readImportFolder` reads, leaving out poor and ignored faces. Throws Cancelled,
/// or Error if a crop would replace one of the album's own photos.
SavedFiles saveCrops(const Album& album, std::span<const FaceGroup> groups, const Analyzer& analyzer,
                     const Destination& folder, const Progress& progress = {});

/// Keeps each photo's name and modification time, and adds a number if the name is taken. Throws Cancelled.
SavedFiles copyPhotos(std::span<const std::filesystem::path> photos, const std::filesystem::path& folder,
                      const Progress& progress = {});

} // namespace mien
