#pragma once

#include "vision/gallery/enrolment/transfer.h"
#include "vision/library/originals.h"

// Names on their way to and from other photo tools. Photos are never changed. All functions throw Cancelled.
namespace mien {

/// Brings the photos' sidecars up to date with the names that the user gave, and the sure matches. `marks`, unless
/// empty, replace the faces' own. `present` counts the photos whose names were there already.
SavedFiles writeTags(const Album& album, std::span<const FaceGroup> groups, std::span<const Mark> marks,
                     const GalleryState& gallery, const Progress& progress = {});

/// The people whom tags name in these groups, each with a few of their tagged faces.
Import peopleInTags(const Album& album, std::span<const FaceGroup> groups, const Analyzer& analyzer,
                    const Progress& progress = {});

/// Counts, as `saved`, the sidecars below the folders that have this name. With `removes`, it is taken out of them.
SavedFiles findNameInSidecars(std::span<const std::filesystem::path> folders, const std::string& name, bool removes,
                              const Progress& progress = {});

} // namespace mien
