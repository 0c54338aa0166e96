#include "vision/media/photos/panorama.h"

#include "vision/media/tags/exiv2_lock.h"

namespace mien {

std::optional<Panorama> Panorama::of(const std::filesystem::path& file) {
    const auto lock = lockExiv2();
    Panorama panorama;
    try {
        // Exiv2 would take some relative names for addresses.
        const auto image = Exiv2::ImageFactory::open(absolute(file).string());
        image->readMetadata();
        for (const Exiv2::Xmpdatum& tag : image->xmpData()) {
            const std::string name = tag.tagName();
            const bool isOfProjection = name == "ProjectionType" || name == "UsePanoramaViewer" ||
                                        name.starts_with("CroppedArea") || name.starts_with("FullPano") ||
                                        name.starts_with("InitialView") || name == "InitialHorizontalFOVDegrees" ||
                                        name == "PosePitchDegrees" || name == "PoseRollDegrees";
            if (tag.groupName() == "GPano" && isOfProjection)
                panorama.tags[name] = tag.toString();
        }
    } catch (const std::exception&) {
        return std::nullopt;
    }
    return panorama.tags.contains("ProjectionType") ? std::optional(panorama) : std::nullopt;
}

bool Panorama::wrapsAround() const {
    const auto own = tags.find("CroppedAreaImageWidthPixels");
    const auto full = tags.find("FullPanoWidthPixels");
    return own == tags.end() || full == tags.end() ||
           std::atof(own->second.c_str()) >= 0.99 * std::atof(full->second.c_str());
}

bool Panorama::addTo(std::vector<unsigned char>& bytes) const {
    const auto lock = lockExiv2();
    try {
        const auto image = Exiv2::ImageFactory::open(bytes.data(), static_cast<long>(bytes.size()));
        image->readMetadata();
        for (const auto& [name, value] : tags)
            image->xmpData()["Xmp.GPano." + name] = value;
        image->writeMetadata();
        Exiv2::BasicIo& written = image->io();
        written.open();
        const unsigned char* first = written.mmap();
        bytes = std::vector(first, first + written.size());
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

} // namespace mien
