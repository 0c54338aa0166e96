#pragma once

#include "vision/media/tags/exiv2_lock.h"
#include "vision/media/tags/photo_notes.h"

// What reading and writing face tags share. The caller holds `lockExiv2`.
namespace mien::xmp {

inline const std::string mwgRegions = "Xmp.mwg-rs.Regions";
inline const std::string mwgList = mwgRegions + "/mwg-rs:RegionList";
inline const std::string microsoftList = "Xmp.MP.RegionInfo/MPRI:Regions";

/// Throws Error, naming the packet as `name`.
Exiv2::XmpData parse(const std::string& packet, const std::string& name);
/// Throws Error.
Exiv2::XmpData readFile(const std::filesystem::path& sidecar);

/// Empty if the key is absent.
std::string textAt(const Exiv2::XmpData& data, const std::string& key);

/// An item of a list of structures.
struct Item {
    /// Empty if the item has no such field.
    std::string operator[](const std::string& path) const;

    std::vector<std::pair<std::string, Exiv2::Xmpdatum>> fields; ///< by their paths within the item
};

std::vector<Item> itemsOf(const Exiv2::XmpData& data, const std::string& list);

/// The metadata within a photo.
struct Embedded {
    Exiv2::XmpData data = {};
    Exiv2::ExifData exif = {};
    int orientation = 1;
    cv::Size size = {}; ///< as stored; empty if Exiv2 doesn't know the format
    bool hasLostRegions = false;
};

Embedded embeddedIn(const std::filesystem::path& photo);

/// Files of one stem share "photo.xmp", which may describe only one of them.
bool describes(const Exiv2::XmpData& data, const std::filesystem::path& sidecar, const std::filesystem::path& photo,
               cv::Size size);

/// Whether Mien has copied the item from another of the photo's sources, which stays its authority.
inline bool isCopied(const Item& item) {
    return item["/mwg-rs:Extensions/mien:CopyOf"] == '=' + item["/mwg-rs:Name"];
}

/// Both boxes are in fractions of their picture.
cv::Rect2f uprightBox(cv::Rect2f stored, int orientation);
cv::Rect2f storedBox(cv::Rect2f upright, int orientation);

/// Nothing for an item of `mwgList` that isn't a named face. The box is as the item states it.
std::optional<FaceRegion> faceIn(const Item& item, const Exiv2::XmpData& data);

} // namespace mien::xmp
