#pragma once

#include "vision/gallery/gallery_state.h"
#include "vision/library/photo_index.h"

namespace mien {

/// A person's removal from the gallery and from the folders' indexes. It lives only in memory.
struct Erasure {
    struct Part {
        std::filesystem::path file;
        std::weak_ptr<PhotoIndex> open;
        std::vector<PhotoIndex::ErasedFace> faces;
    };

    std::size_t countFaces() const;
    /// Puts the faces back, with their corrections. Throws Error.
    void restoreFaces() const;

    GalleryChange change;
    std::vector<Part> parts;
    std::vector<Error> failures; ///< each names a file that may still hold them, until `finishErasures` succeeds
};

/// Removes a person. From every remembered folder, and from `open`, it erases their group's faces, and any other that
/// looks like them and isn't known to be someone else's. Its first step is one transaction, after which the gallery
/// owes the rest. Throws Error.
Erasure erasePerson(PersonId person, Gallery& gallery, const std::shared_ptr<PhotoIndex>& open = {});

/// The same for one index, and someone who has left the gallery already. Throws Error.
std::vector<PhotoIndex::ErasedFace> eraseFrom(PhotoIndex& index, const ErasedPerson& person);

/// Does what a kill or a full disk kept earlier removals from doing. Returns what still stands in the way. A gallery
/// that can't be read is left to whoever needs it.
std::vector<Error> finishErasures(const std::filesystem::path& gallery);

/// Notices who is erased while it lives, for a scan that must not bring them back. For one thread at a time.
class ErasureFollower {
public:
    explicit ErasureFollower(std::filesystem::path gallery) : gallery_(std::move(gallery)) { poll(); }

    /// Looks at the file now. They include those whose erasure was unfinished at the start.
    const std::vector<ErasedPerson>& poll();

private:
    std::filesystem::path gallery_;
    std::shared_ptr<const GalleryState> known_ = std::make_shared<const GalleryState>();
    std::vector<ErasedPerson> erased_;
};

} // namespace mien
