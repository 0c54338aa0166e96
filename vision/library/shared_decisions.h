#pragma once

#include "vision/library/photo_index.h"

// What the user decides about a face holds for that photo in any folder, whichever index it was decided in.
// Both functions throw Error.
namespace mien {

std::vector<Decision> decisionsOfOtherFolders(PhotoIndex& index, const std::filesystem::path& gallery);

/// Marks faces in `index`, and in each remembered folder that has their photos. Returns their previous marks.
PhotoIndex::Marks markEverywhere(PhotoIndex& index, const PhotoIndex::Marks& marks,
                                 const std::filesystem::path& gallery);

} // namespace mien
