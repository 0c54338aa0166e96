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
    std::vector<Error> failures; ///< about files that may still hold the person, until `finishErasures` succeeds
};

/// Reads every model's descriptors, since an index that hasn't been scanned since an update has only older ones.
inline GalleryOptions optionsForErasing() {
    return {availableRecognitionModels()};
}

/// Removes a person from the gallery, every remembered folder and `open`: their group's faces, and any similar face not
/// known to be someone else's. The first transaction records the erasure, so that `finishErasures` can complete it
/// after a failure. Throws Error.
Erasure erasePerson(PersonId person, Gallery& gallery, const std::shared_ptr<PhotoIndex>& open = {});

/// Erases from one index a person who has already left the gallery. Throws Error.
std::vector<PhotoIndex::ErasedFace> eraseFrom(PhotoIndex& index, const ErasedPerson& person);

/// Completes erasures that a kill or a full disk interrupted, and returns the failures that remain. Ignores a gallery
/// that can't be read.
std::vector<Error> finishErasures(const std::filesystem::path& gallery);

/// Tracks who is erased during its lifetime, so that a scan doesn't bring them back. For one thread at a time.
class ErasureFollower {
public:
    explicit ErasureFollower(std::filesystem::path gallery) : gallery_(std::move(gallery)) { poll(); }

    /// Checks the gallery now. The result includes people whose erasure was unfinished at construction.
    const std::vector<ErasedPerson>& poll();

private:
    std::filesystem::path gallery_;
    std::shared_ptr<const GalleryState> known_ = std::make_shared<const GalleryState>();
    std::vector<ErasedPerson> erased_;
};

} // namespace mien
