#pragma once

#include "vision/albums/photo_index.h"
#include "vision/session/gallery_state.h"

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

    Gallery::Undo change;
    std::vector<Part> parts;
    std::vector<Error> failures; ///< each names an index that may still hold them
};

/// Removes a person. From every remembered folder, and from `open`, it erases their group's faces, and any other that
/// looks like them and isn't known to be someone else's. Throws Error.
Erasure erasePerson(PersonId person, Gallery& gallery, const std::shared_ptr<PhotoIndex>& open = {});

} // namespace mien
