#pragma once

#include "vision/library/album.h"

namespace mien {

/// Gives the files and tags of each copy to its original: the one that has corrections, or else the largest. A copy
/// agrees in its picture and in its faces.
void joinCopies(std::vector<IndexedPhoto>& all);

} // namespace mien
