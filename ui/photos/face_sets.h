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
        Videos, ///< each appearance of anyone, whatever their group
        Ignored,
        NoFaces,
        Chosen ///< by the user, from anywhere
    };

    Kind kind = Kind::Group;
    std::shared_ptr<const Album> album = {};
    std::vector<std::size_t> faces = {};
    std::optional<Person> person = {};
    std::string tagName = {};

    /// Whether the faces belong to many people, so that commands apply only to selected faces.
    bool isMixed() const { return kind != Kind::Group && kind != Kind::Found; }
    FaceSet only(std::vector<std::size_t> some) const { return {kind, album, std::move(some), person, tagName}; }
    bool isSetAside() const { return kind == Kind::Ignored || kind == Kind::NoFaces; }
    const std::string& name() const { return person ? person->name : tagName; }
};

/// A search's result, if there is one; the groups; and then the faces that are in none. Only photos from `dates` count.
std::vector<FaceSet> faceSetsOf(const GroupedAlbum& grouped, const Descriptors& sought, Strictness strictness,
                                const DateRange& dates);

/// Those faces of the album, with their person if they all have the same.
FaceSet faceSetOf(const GroupedAlbum& grouped, std::vector<std::size_t> faces);

} // namespace mien
