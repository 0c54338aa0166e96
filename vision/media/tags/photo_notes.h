#pragma once

#include "vision/base/error.h"

#include <opencv2/core.hpp>

#include <filesystem>
#include <optional>

namespace mien {

/// The name that a region in a photo's metadata gives to a face.
struct NameTag {
    std::string name = {};
    std::int64_t person = 0; ///< their id in the gallery, if Mien wrote the region
    bool isMatch = false;    ///< Mien recognised the face; otherwise a user named it

    bool operator==(const NameTag&) const = default;
};

struct FaceRegion {
    NameTag tag;
    cv::Rect2f box; ///< in fractions of the upright picture
    /// The other reading, where tools disagree on whether a region turns with the picture.
    std::optional<cv::Rect2f> otherBox = {};
};

/// Whether two boxes mark one face. Tools draw them anywhere from the eyes and mouth to the whole head.
bool markOneFace(const cv::Rect2f& a, const cv::Rect2f& b);

/// What a photo's metadata and its sidecars say.
struct PhotoNotes {
    std::string taken = {};               ///< such as "2026-03-29T14:05:00", by the camera's clock; may be empty
    std::vector<FaceRegion> regions = {}; ///< the named faces, each once
    std::vector<Error> warnings = {};
};

/// Reads Metadata Working Group and Microsoft regions. A sidecar overrides the photo. Never throws.
PhotoNotes readPhotoNotes(const std::filesystem::path& photo);

/// The same for one XMP packet, of a photo with that EXIF orientation. Throws Error.
PhotoNotes notesInXmp(const std::string& packet, int orientation);

/// Those of "photo.jpg.xmp" and "photo.xmp" that exist, in that order.
std::vector<std::filesystem::path> sidecarsOf(const std::filesystem::path& photo);

} // namespace mien
