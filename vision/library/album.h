#pragma once

#include "vision/faces/face.h"
#include "vision/recognition/likeness.h"

#include <filesystem>

namespace mien {

#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 10
using HalfFloat = cv::float16_t;
#else
using HalfFloat = cv::hfloat;
#endif

/// Where the user has put a face. The numbers are stored.
struct Mark {
    enum class Kind {
        None = 0,
        Together = 1, ///< with the others of this id, who may be recognised as anyone
        Apart = 2,    ///< the same, but taken out of a group, so they get no name unless the user gives it
        Ignored = 3,
        Person = 4, ///< whose id it has
        Erased = 5  ///< with the person whose id it has, so no album has that face
    };

    Kind kind = Kind::None;
    std::int64_t id = 0;

    bool operator==(const Mark&) const = default;
};

/// A mark that needs no stored face, so that it outlasts the photo's absence and holds in any folder.
struct Decision {
    /// By the place in the picture.
    bool isAbout(const cv::Rect2f& otherBox) const;

    std::string content; ///< the same for a file's exact copies
    cv::Rect2f box;      ///< in fractions of the picture
    Mark mark;
};

cv::Rect2f fractionsOf(const cv::Rect2f& box, cv::Size picture);

/// How far a face's descriptors can be trusted. The numbers are stored.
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
    std::optional<std::int64_t> cluster = {};    ///< shared with those that are like it; nothing until that is known
    Mark mark = {};
    std::size_t photo = 0; ///< its place in the album

    static std::vector<CompactDescriptor> numbersOf(const Descriptors& descriptors);
    Descriptors descriptors() const;
};

/// A small grey copy, by which a picture is known in another size or format.
using Fingerprint = std::array<unsigned char, 256>;

struct AlbumPhoto {
    std::vector<std::filesystem::path> files = {}; ///< the one that was analysed, and then its copies
    cv::Size size = {};
    Fingerprint fingerprint = {};
    std::string warning = {}; ///< of what wasn't read
};

/// What an index holds of one picture.
struct IndexedPhoto {
    AlbumPhoto photo;
    std::vector<AlbumFace> faces;
};

/// The photos of some folders and their faces, in the order of the paths. Copies of a photo are one photo.
struct Album {
    Album() = default;
    explicit Album(std::vector<IndexedPhoto> indexed);

    const std::filesystem::path& fileOf(std::size_t face) const { return photos[faces[face].photo].files.front(); }
    /// Each once, and in order.
    std::vector<std::size_t> photosOf(std::span<const std::size_t> someFaces) const;
    bool isClustered() const;

    std::vector<AlbumPhoto> photos;
    std::vector<AlbumFace> faces;
    std::vector<const RecognitionModel*> models; ///< those by which every face is described
    std::vector<Likeness> likenesses;            ///< of the faces, by those models
};

} // namespace mien
