#pragma once

#include "vision/media/tags/photo_notes.h"

#include <functional>
#include <span>

// Sidecars are replaced whole or not at all, and only if something changes. Both functions throw Error, naming the
// sidecar, which is then as it was.
namespace mien {

/// Makes `faces` Mien's regions in "photo.jpg.xmp", with their names as keywords. They replace the earlier regions of
/// the people for whom `isOwn` holds; all else stays. A face that another tool has named gets a second region only if
/// the user gave it a different name. `size` is the upright picture's. Returns whether the file was written.
bool writeSidecar(const std::filesystem::path& photo, cv::Size size, std::span<const FaceRegion> faces,
                  const std::function<bool(std::int64_t person)>& isOwn);

/// Whether the sidecar has regions or keywords with that name, from any tool. With `removes`, they are removed.
bool findNameInSidecar(const std::filesystem::path& sidecar, const std::function<bool(const std::string&)>& isName,
                       bool removes);

} // namespace mien
