#include "ui/photos/face_sets.h"

namespace mien {

std::vector<FaceSet> faceSetsOf(const GroupedAlbum& grouped, const Descriptors& sought, Strictness strictness) {
    using enum FaceSet::Kind;
    const auto& [album, groups, marks] = grouped;
    std::vector<FaceSet> sets;
    if (!sought.empty())
        sets.push_back({Found, album, facesLike(sought, *album, groups, strictness)});
    std::map<FaceSet::Kind, std::vector<std::size_t>> rest;
    for (const FaceGroup& group : groups) {
        if (group.isIgnored)
            rest[Ignored] = group.faces;
        else if (group.faces.size() > 1 || group.person || group.isMarked)
            sets.push_back({Group, album, group.faces, group.person});
        else
            rest[album->faces[group.faces[0]].clarity == Clarity::Poor ? Poor : Singles].push_back(group.faces[0]);
    }
    for (auto& [kind, faces] : rest)
        sets.push_back({kind, album, std::move(faces)});
    return sets;
}

} // namespace mien
