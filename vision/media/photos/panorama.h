#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace mien {

/// The XMP tags by which a viewer shows a photo as a sphere, or a part of one. Those that tell when it was taken, with
/// what, or facing which way are not among them.
struct Panorama {
    std::map<std::string, std::string> tags; ///< by their names in Google's GPano namespace

    /// Nothing for an ordinary photo, or one whose metadata can't be read.
    static std::optional<Panorama> of(const std::filesystem::path& file);

    /// Whether the left and right edges meet.
    bool wrapsAround() const;

    /// Adds the tags to an encoded photo. Returns false if its format can't hold them.
    bool addTo(std::vector<unsigned char>& bytes) const;
};

} // namespace mien
