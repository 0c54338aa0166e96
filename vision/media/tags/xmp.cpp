#include "vision/media/tags/xmp.h"

#include "vision/base/extension.h"
#include "vision/base/limits.h"
#include "vision/media/input_file.h"

#include <charconv>
#include <fstream>
#include <set>

namespace mien::xmp {
namespace {

/// NaN for anything but a number. Some tools write the decimal comma of their locale.
float numberInXmp(std::string text) {
    std::ranges::replace(text, ',', '.');
    float number = NAN;
    std::from_chars(text.data() + std::min(text.find_first_not_of(" \t\r\n+"), text.size()), text.data() + text.size(),
                    number);
    return number;
}

cv::Rect2f transposedBox(const cv::Rect2f& box) {
    return {box.y, box.x, box.height, box.width};
}

cv::Rect2f flippedBox(cv::Rect2f box, int orientation) {
    const int flips = (orientation - 1) % 4;
    if (flips == 1 || flips == 2)
        box.x = 1 - box.x - box.width;
    if (flips >= 2)
        box.y = 1 - box.y - box.height;
    return box;
}

} // namespace

Exiv2::XmpData parse(const std::string& packet, const std::string& name) {
    // Exiv2 takes time in the square of the number of elements.
    if (std::ranges::count(packet, '<') > limits::xmpTags)
        throw Error("%1 has more than the limit of %2 XML tags.", {name, std::to_string(limits::xmpTags)});
    Exiv2::XmpData data;
    try {
        // The toolkit takes any XML for a packet that says nothing.
        const bool isBlank = packet.find_first_not_of(" \t\r\n") == std::string::npos;
        if (isBlank || (Exiv2::XmpParser::decode(data, packet) == 0 &&
                        (!data.empty() || packet.find(":RDF") != std::string::npos)))
            return data;
    } catch (const std::exception&) {
        // Refused below, like any other.
    }
    throw Error("%1 is not valid XMP.", {name});
}

Exiv2::XmpData readFile(const std::filesystem::path& sidecar) {
    requireReadableFile(sidecar);
    if (std::error_code error; file_size(sidecar, error) > limits::xmpBytes)
        throw Error("%1 is larger than the limit of %2 MiB.", {sidecar, std::to_string(limits::xmpBytes >> 20)});
    std::ifstream stream(sidecar, std::ios::binary);
    return parse({std::istreambuf_iterator(stream), {}}, sidecar);
}

std::string textAt(const Exiv2::XmpData& data, const std::string& key) {
    const auto found = std::find_if(data.begin(), data.end(), [&](const auto& datum) { return datum.key() == key; });
    return found == data.end() ? std::string() : found->toString();
}

std::string Item::operator[](const std::string& path) const {
    const auto found = std::ranges::find(fields, path, &decltype(fields)::value_type::first);
    return found == fields.end() ? std::string() : found->second.toString();
}

std::vector<Item> itemsOf(const Exiv2::XmpData& data, const std::string& list) {
    std::vector<Item> items;
    std::string current;
    for (const Exiv2::Xmpdatum& datum : data) {
        const std::string key = datum.key();
        if (!key.starts_with(list + '['))
            continue;
        const std::size_t end = key.find(']', list.size()) + 1;
        if (std::exchange(current, key.substr(0, end)) != key.substr(0, end))
            items.emplace_back();
        items.back().fields.emplace_back(key.substr(end), datum);
    }
    return items;
}

Embedded embeddedIn(const std::filesystem::path& photo) {
    Embedded found;
    try {
        // Exiv2 would take some relative names for addresses.
        const auto image = Exiv2::ImageFactory::open(absolute(photo).string());
        image->readMetadata();
        found = {image->xmpData(),
                 image->exifData(),
                 1,
                 {static_cast<int>(image->pixelWidth()), static_cast<int>(image->pixelHeight())}};
        found.hasLostRegions = found.data.empty() && image->xmpPacket().find("Regions") != std::string::npos;
        if (const auto tag = found.exif.findKey(Exiv2::ExifKey("Exif.Image.Orientation")); tag != found.exif.end())
            if (const int value = std::atoi(tag->toString().c_str()); value >= 1 && value <= 8)
                found.orientation = value;
    } catch (const std::exception&) {
        // Decoding the picture reports a damaged file, and a format that Exiv2 doesn't know has no tags.
    }
    return found;
}

bool describes(const Exiv2::XmpData& data, const std::filesystem::path& sidecar, const std::filesystem::path& photo,
               cv::Size size) {
    if (sidecar.stem() == photo.filename())
        return true;
    if (const std::string meant = textAt(data, "Xmp.photoshop.SidecarForExtension"); !meant.empty())
        return extensionOf("a." + meant) == extensionOf(photo);
    // The size that Exiv2 gives for a RAW file may be its thumbnail's.
    if (size.empty() || !std::set<std::string>{".jpg", ".jpeg", ".png", ".webp"}.contains(extensionOf(photo)))
        return true;
    const std::string dimensions = mwgRegions + "/mwg-rs:AppliedToDimensions/stDim:";
    const double applied =
        std::abs(std::log(numberInXmp(textAt(data, dimensions + 'w')) / numberInXmp(textAt(data, dimensions + 'h'))));
    return !std::isfinite(applied) || std::abs(applied - std::abs(std::log(size.aspectRatio()))) < 0.03;
}

cv::Rect2f uprightBox(cv::Rect2f stored, int orientation) {
    return flippedBox(orientation >= 5 ? transposedBox(stored) : stored, orientation);
}

cv::Rect2f storedBox(cv::Rect2f upright, int orientation) {
    upright = flippedBox(upright, orientation);
    return orientation >= 5 ? transposedBox(upright) : upright;
}

std::optional<FaceRegion> faceIn(const Item& item, const Exiv2::XmpData& data) {
    FaceRegion region{{item["/mwg-rs:Name"]}, {}};
    if (const std::string type = item["/mwg-rs:Type"]; region.tag.name.empty() || (!type.empty() && type != "Face"))
        return std::nullopt;
    const auto area = [&](const char* field) { return numberInXmp(item[std::string("/mwg-rs:Area/stArea:") + field]); };
    cv::Size2f whole(1, 1);
    if (item["/mwg-rs:Area/stArea:unit"] == "pixel")
        whole = {numberInXmp(textAt(data, mwgRegions + "/mwg-rs:AppliedToDimensions/stDim:w")),
                 numberInXmp(textAt(data, mwgRegions + "/mwg-rs:AppliedToDimensions/stDim:h"))};
    const cv::Size2f size(area("w") / whole.width, area("h") / whole.height);
    region.box = {area("x") / whole.width - size.width / 2, area("y") / whole.height - size.height / 2, size.width,
                  size.height};
    // A tool that changes the name may leave the extensions as they were.
    if (item["/mwg-rs:Extensions/mien:Name"] == region.tag.name) {
        const std::string id = item["/mwg-rs:Extensions/mien:Person"];
        std::from_chars(id.data(), id.data() + id.size(), region.tag.person);
        region.tag.isMatch = item["/mwg-rs:Extensions/mien:By"] == "match";
    }
    return region;
}

} // namespace mien::xmp
