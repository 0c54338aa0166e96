#include "vision/media/tags/photo_notes.h"

#include "vision/base/limits.h"
#include "vision/media/tags/xmp.h"

#include <regex>
#include <set>
#include <span>
#include <sstream>

namespace mien {
namespace {

/// From EXIF's or XMP's form, in which all but the year may be missing. Empty for a camera's row of zeros.
std::string momentIn(const std::string& text) {
    static const std::regex form(R"(^\s*([12]\d{3})(?:[-:](\d\d)(?:[-:](\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?)?)?)");
    const std::string head = text.substr(0, 40);
    std::smatch parts;
    if (!std::regex_search(head, parts, form))
        return {};
    const auto part = [&](int index, const char* absent) { return parts[index].matched ? parts.str(index) : absent; };
    return parts.str(1) + '-' + part(2, "01") + '-' + part(3, "01") + 'T' + part(4, "00:00") + part(5, ":00");
}

bool isWithinPicture(const cv::Rect2f& box) {
    const cv::Point2f centre = (box.tl() + box.br()) / 2;
    return box.width > 0 && box.width < 2 && box.height > 0 && box.height < 2 &&
           cv::Rect2f(0, 0, 1, 1).contains(centre);
}

/// Microsoft's "left, top, width, height". Empty if it is anything else.
cv::Rect2f rectangleIn(const std::string& text) {
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    cv::Rect2f box;
    char comma = 0;
    return stream >> box.x >> comma >> box.y >> comma >> box.width >> comma >> box.height ? box : cv::Rect2f();
}

/// Gathers the notes of several sources, of which the first has the last word.
struct NotesReader {
    void add(const Exiv2::XmpData& data, const std::string& source) {
        for (const char* key : {"Xmp.exif.DateTimeOriginal", "Xmp.photoshop.DateCreated"})
            if (notes.taken.empty())
                notes.taken = momentIn(xmp::textAt(data, key));

        // The standard's regions are those of the stored picture, but some tools give the upright one's, with its size.
        const auto applied = [&](const char* side) {
            return std::atof(xmp::textAt(data, xmp::mwgRegions + "/mwg-rs:AppliedToDimensions/stDim:" + side).c_str());
        };
        const bool mayBeUpright = orientation >= 5 && (applied("w") - applied("h")) * (size.width - size.height) < 0;
        std::vector<FaceRegion> found;
        for (const xmp::Item& item : xmp::itemsOf(data, xmp::mwgList))
            if (const std::optional<FaceRegion> region = xmp::faceIn(item, data); region && !xmp::isCopied(item))
                found.push_back({region->tag, xmp::uprightBox(region->box, orientation),
                                 mayBeUpright && region->tag.person == 0 ? std::optional(region->box) : std::nullopt});
        // Mien adds a region beside another tool's only where the user has corrected that name.
        std::stable_partition(found.begin(), found.end(),
                              [](const FaceRegion& one) { return one.tag.person && !one.tag.isMatch; });

        const std::size_t standard = found.size();
        for (const xmp::Item& item : xmp::itemsOf(data, xmp::microsoftList)) {
            const std::string name = item["/MPReg:PersonDisplayName"];
            const std::string rectangle = item["/MPReg:Rectangle"];
            const auto isNamesake = [&](const FaceRegion& region) {
                return region.tag.name == name && !region.tag.isMatch;
            };
            if (name.empty() || rectangle.empty() || std::ranges::any_of(std::span(found).first(standard), isNamesake))
                continue;
            const cv::Rect2f box = rectangleIn(rectangle);
            const NameTag tag{name};
            found.push_back(
                {tag, box, orientation > 1 ? std::optional(xmp::uprightBox(box, orientation)) : std::nullopt});
        }
        for (const FaceRegion& region : found)
            add(region, source);
    }

    void add(const FaceRegion& region, const std::string& source) {
        const auto isSame = [&](const FaceRegion& other) { return markOneFace(region.box, other.box); };
        // digiKam's names for a face that has none.
        if (region.tag.person == 0 &&
            std::set<std::string>{"Unknown", "Unconfirmed", "Ignored"}.contains(region.tag.name))
            return;
        const auto same = std::ranges::find_if(notes.regions, isSame);
        if (!isWithinPicture(region.box) || std::ssize(notes.regions) >= limits::facesInPicture)
            notes.warnings.push_back(Error("A face tag in %1 has no usable place, and was left out.", {source}));
        else if (same == notes.regions.end())
            notes.regions.push_back(region);
        else if (same->tag.isMatch && !region.tag.isMatch)
            *same = region;
    }

    int orientation;
    cv::Size size = {};
    PhotoNotes notes = {};
};

} // namespace

bool markOneFace(const cv::Rect2f& a, const cv::Rect2f& b) {
    const auto [smaller, larger] = std::minmax({a.area(), b.area()});
    return (a & b).area() > 0.6F * smaller && larger < 9 * smaller;
}

PhotoNotes readPhotoNotes(const std::filesystem::path& photo) {
    const auto lock = lockExiv2();
    const xmp::Embedded embedded = xmp::embeddedIn(photo);
    NotesReader reader{embedded.orientation, embedded.size};
    PhotoNotes& notes = reader.notes;
    for (const std::filesystem::path& sidecar : sidecarsOf(photo)) {
        try {
            if (const Exiv2::XmpData data = xmp::readFile(sidecar); xmp::describes(data, sidecar, photo, embedded.size))
                reader.add(data, sidecar);
        } catch (const Error& error) {
            notes.warnings.push_back(error);
        }
    }
    for (const char* key :
         {"Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal", "Exif.Photo.DateTimeDigitized"})
        if (const auto tag = embedded.exif.findKey(Exiv2::ExifKey(key));
            notes.taken.empty() && tag != embedded.exif.end())
            notes.taken = momentIn(tag->toString());
    reader.add(embedded.data, photo);
    if (embedded.hasLostRegions)
        notes.warnings.push_back(Error("The face tags within %1 are not valid XMP, and weren't read.", {photo}));
    if (notes.taken.empty())
        notes.taken = momentIn(xmp::textAt(embedded.data, "Xmp.xmp.CreateDate"));
    return notes;
}

PhotoNotes notesInXmp(const std::string& packet, int orientation) {
    const auto lock = lockExiv2();
    NotesReader reader{orientation};
    reader.add(xmp::parse(packet, "The packet"), "the packet");
    return reader.notes;
}

std::vector<std::filesystem::path> sidecarsOf(const std::filesystem::path& photo) {
    std::vector<std::filesystem::path> found;
    for (const std::filesystem::path& stem : {photo, std::filesystem::path(photo).replace_extension()}) {
        for (const char* extension : {".xmp", ".XMP"}) {
            std::error_code error;
            if (const std::filesystem::path file = stem.native() + extension; exists(file, error)) {
                found.push_back(file);
                break;
            }
        }
        if (!photo.has_extension())
            break;
    }
    return found;
}

} // namespace mien
