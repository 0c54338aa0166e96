#pragma once

#include "vision/faces/face.h"
#include "vision/media/tags/photo_notes.h"
#include "vision/recognition/likeness.h"

#include <filesystem>

namespace mien {

#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 10
using HalfFloat = cv::float16_t;
#else
using HalfFloat = cv::hfloat;
#endif

/// The user's placement of a face. The enum's values are stored in indexes.
struct Mark {
    enum class Kind {
        None = 0,
        Together = 1, ///< grouped with the other faces of this id; the group may still be recognised
        Apart = 2,    ///< like `Together`, but taken out of a group, so only the user can name it
        Ignored = 3,
        Person = 4,   ///< `id` is the person's
        Erased = 5,   ///< erased with the person `id`, so the face is in no album
        Presumed = 6, ///< stays with the person `id`, though the user has not said that it is theirs
        Held = 7, ///< like `Together`, but part of its group was given a name, so it is asked about instead of named
        NotAFace = 8,
        Tagged = 9 ///< with those whose tags have a name; see `ofTag`
    };

    Kind kind = Kind::None;
    std::int64_t id = 0;

    static Mark ofTag(const std::string& name);

    bool isOfPerson() const { return kind == Kind::Person || kind == Kind::Presumed; }
    bool operator==(const Mark&) const = default;
};

/// A mark tied to a file's content and a box instead of a stored face, so it survives the photo's absence and applies
/// in any folder.
struct Decision {
    /// Whether `otherBox`, in fractions of the picture, is the same face, judged by overlap.
    bool isAbout(const cv::Rect2f& otherBox, double otherSeconds = 0) const;
    bool isAbout(const Decision& other) const { return isAbout(other.box, other.seconds); }

    std::string content; ///< the file's digest
    cv::Rect2f box;      ///< in fractions of the picture
    Mark mark;
    double seconds = 0; ///< into a video
};

cv::Rect2f fractionsOf(const cv::Rect2f& box, cv::Size picture);
cv::Rect2f boxOfFractions(const cv::Rect2f& fractions, cv::Size picture);

/// How far a face's descriptors can be trusted. The values are stored in indexes.
enum class Clarity {
    Poor = 0, ///< too small, dark, blurred or turned to be grouped or named
    Fair = 1, ///< must match strictly
    Good = 2
};

/// A descriptor in half the bytes, since an album may hold a hundred thousand faces.
struct CompactDescriptor {
    const RecognitionModel* model;
    std::vector<HalfFloat> values;
};

struct AlbumFace {
    /// The `separation` below which two faces are from one shot, resized or retouched.
    static constexpr float sameShot = 0.5F;

    std::int64_t id = 0; ///< in its index
    Detection detection; ///< in the pixels of the file's full size
    Clarity clarity = Clarity::Poor;
    std::vector<CompactDescriptor> numbers = {}; ///< some models may be missing until the next scan
    std::optional<std::int64_t> cluster = {};    ///< shared by similar faces; empty until clustered
    Mark mark = {};
    std::size_t photo = 0; ///< an index into `Album::photos`
    double seconds = 0;    ///< into a video, where the face stands for one appearance of its person
    bool isDrawn = false;  ///< the search missed it, so it counts only while it has a mark or a tag
    NameTag tag = {};

    static std::vector<CompactDescriptor> numbersOf(const Descriptors& descriptors);
    Descriptors descriptors() const;
};

/// A 16x16 grey copy, by which a picture is recognised in another size or format.
using Fingerprint = std::array<unsigned char, 256>;

struct AlbumPhoto {
    std::vector<std::filesystem::path> files = {}; ///< the one that was analysed, and then its copies
    cv::Size size = {};
    Fingerprint fingerprint = {};
    std::string warning = {}; ///< about parts of the file that weren't read
    std::string taken = {};   ///< as in `PhotoNotes`, or else when the file was last changed
    bool isVideo = false;
};

/// Each end is a date such as 2026-03-29, the start of one such as 2026-03, or empty. Both ends are included.
struct DateRange {
    bool holds(const AlbumPhoto& photo) const {
        return photo.taken.compare(0, from.size(), from) >= 0 && photo.taken.compare(0, to.size(), to) <= 0;
    }

    std::string from = {};
    std::string to = {};
};

/// What an index holds of one picture.
struct IndexedPhoto {
    AlbumPhoto photo;
    std::vector<AlbumFace> faces;
};

/// The photos and videos of some folders and their faces, in the order in which they were taken. Copies of a photo are
/// one photo.
struct Album {
    Album() = default;
    explicit Album(std::vector<IndexedPhoto> indexed);

    const std::filesystem::path& fileOf(std::size_t face) const { return photos[faces[face].photo].files.front(); }
    /// The indices of these faces' photos, sorted and without repeats.
    std::vector<std::size_t> photosOf(std::span<const std::size_t> someFaces) const;
    /// Of all the faces in the sets, those whose photo has a face of every set. In the album's order.
    std::vector<std::size_t> facesTogether(std::span<const std::vector<std::size_t>> sets) const;
    /// The indices of a photo's faces.
    std::vector<std::size_t> facesIn(std::size_t photo) const;
    bool isClustered() const {
        return std::ranges::all_of(faces, [](const AlbumFace& face) { return face.cluster.has_value(); });
    }

    std::vector<AlbumPhoto> photos;
    std::vector<AlbumFace> faces;
    std::vector<const RecognitionModel*> models; ///< those that at least four in five faces have

    /// By the best of those models.
    Likeness likenessOf(std::size_t face) const;
    float biasOf(std::size_t face) const { return scalings_[face].bias; }

private:
    /// Turns a face's descriptors into its likeness, which would take twice their memory if it were kept.
    struct Scaling {
        std::array<float, 2> factors = {}; ///< for each of `parts_`
        float bias = 0;
    };

    void findScalings(const RecognitionModel& model);

    std::vector<const RecognitionModel*> parts_; ///< whose descriptors make a likeness, in its order
    std::vector<Scaling> scalings_;
};

} // namespace mien
