#pragma once

#include "ui/photos/album_service.h"

namespace mien {

/// What one row of the list of groups stands for.
struct FaceSet {
    enum class Kind {
        Group,   ///< one person's
        Found,   ///< by a search
        Singles, ///< each like no other
        Poor,
        Ignored
    };

    Kind kind = Kind::Group;
    std::shared_ptr<const Album> album = {};
    std::vector<std::size_t> faces = {};
    std::optional<Person> person = {};

    /// Whether the faces belong to many people, so that commands apply only to selected faces.
    bool isMixed() const { return kind != Kind::Group && kind != Kind::Found; }
    FaceSet only(std::vector<std::size_t> some) const { return {kind, album, std::move(some), person}; }
};

/// A search's result, if there is one; the groups; and then the faces that are in none.
std::vector<FaceSet> faceSetsOf(const GroupedAlbum& grouped, const Descriptors& sought, Strictness strictness);

} // namespace mien
