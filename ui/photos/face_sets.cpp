#include "ui/photos/face_sets.h"

namespace mien {

std::vector<FaceSet> faceSetsOf(const GroupedAlbum& grouped, const Descriptors& sought, Strictness strictness,
                                const DateRange& dates) {
    using enum FaceSet::Kind;
    const std::shared_ptr<const Album>& album = grouped.album;
    const std::vector<FaceGroup>& groups = grouped.groups;
    std::vector<FaceSet> sets;
    if (!sought.empty())
        sets.push_back({Found, album, facesLike(sought, *album, groups, strictness)});
    std::map<FaceSet::Kind, std::vector<std::size_t>> rest;
    for (const FaceGroup& group : groups) {
        if (group.isIgnored)
            rest[group.isNoFace ? NoFaces : Ignored] = group.faces;
        else if (group.faces.size() > 1 || !group.name().empty() || group.isMarked)
            sets.push_back({Group, album, group.faces, group.person, group.tagName});
        else
            rest[album->faces[group.faces[0]].clarity == Clarity::Poor ? Poor : Singles].push_back(group.faces[0]);
    }
    for (std::size_t face = 0; face < album->faces.size(); ++face)
        if (album->photos[album->faces[face].photo].isVideo && grouped.groupOf(face) &&
            !grouped.groupOf(face)->isIgnored)
            rest[Videos].push_back(face);
    for (auto& [kind, faces] : rest)
        sets.push_back({kind, album, std::move(faces)});

    if (!dates.from.empty() || !dates.to.empty()) {
        for (FaceSet& set : sets)
            std::erase_if(set.faces,
                          [&](std::size_t face) { return !dates.holds(album->photos[album->faces[face].photo]); });
        std::erase_if(sets, [](const FaceSet& set) { return set.faces.empty() && set.kind != Found; });
    }
    return sets;
}

FaceSet faceSetOf(const GroupedAlbum& grouped, std::vector<std::size_t> faces) {
    FaceSet set{FaceSet::Kind::Chosen, grouped.album, std::move(faces)};
    const FaceGroup* group = set.faces.empty() ? nullptr : grouped.groupOf(set.faces.front());
    if (!group || !std::ranges::all_of(set.faces, [&](std::size_t face) { return grouped.groupOf(face) == group; }))
        return set;
    set.person = group->person;
    set.tagName = group->tagName;
    if (group->isIgnored)
        set.kind = group->isNoFace ? FaceSet::Kind::NoFaces : FaceSet::Kind::Ignored;
    else if (set.faces.size() == group->faces.size())
        set.kind = FaceSet::Kind::Group;
    return set;
}

} // namespace mien
