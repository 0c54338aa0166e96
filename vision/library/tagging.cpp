#include "vision/library/tagging.h"

#include "vision/base/background_work.h"
#include "vision/gallery/names.h"
#include "vision/library/index_files.h"
#include "vision/media/folders.h"
#include "vision/media/tags/sidecar.h"

#include <mutex>

namespace mien {
namespace {

/// Nothing unless a user has named this very face, or it is surely the person's.
std::optional<NameTag> tagToWrite(const AlbumFace& face, const Mark& mark, const Person& person,
                                  const GalleryState& gallery) {
    const auto isTheirs = [&](PersonId id) { return gallery.find(id) && gallery.find(id)->id == person.id; };
    if ((mark.kind == Mark::Kind::Person && isTheirs(mark.id)) || (isTheirs(face.tag.person) && !face.tag.isMatch))
        return NameTag{person.name, person.id};
    // Another tool's region stays that tool's, so it counts as a match.
    if (face.tag.name == person.name && !gallery.find(face.tag.person))
        return NameTag{person.name, person.id, true};
    const std::optional<Identity> match = face.clarity == Clarity::Poor || !gallery.matcher
                                              ? std::nullopt
                                              : gallery.matcher->identify(face.descriptors(), Strictness::Balanced);
    if (match && match->person == person.id && match->isCertain)
        return NameTag{person.name, person.id, true};
    return std::nullopt;
}

} // namespace

SavedFiles writeTags(const Album& album, std::span<const FaceGroup> groups, std::span<const Mark> marks,
                     const GalleryState& gallery, const Progress& progress) {
    std::vector<const Person*> owners(album.faces.size());
    for (const FaceGroup& group : groups)
        for (const std::size_t face : group.faces)
            owners[face] = group.person ? gallery.find(group.person->id) : nullptr;

    SavedFiles result;
    for (std::size_t place = 0; place < album.photos.size(); ++place) {
        progress.throwIfCancelled();
        const AlbumPhoto& photo = album.photos[place];
        if (photo.isVideo)
            continue;
        std::vector<FaceRegion> regions;
        for (const std::size_t index : album.facesIn(place)) {
            const AlbumFace& face = album.faces[index];
            const Mark& mark = marks.empty() ? face.mark : marks[index];
            if (const auto tag = owners[index] ? tagToWrite(face, mark, *owners[index], gallery) : std::nullopt)
                regions.push_back({*tag, fractionsOf(face.detection.box, photo.size)});
        }
        for (const std::filesystem::path& file : photo.files) {
            try {
                if (writeSidecar(file, photo.size, regions, [&](PersonId id) { return gallery.find(id) != nullptr; }))
                    ++result.saved;
                else if (!regions.empty())
                    ++result.present;
            } catch (const Error& error) {
                result.failures.push_back(error);
            }
        }
        progress.report(static_cast<double>(place + 1) / static_cast<double>(album.photos.size()));
    }
    return result;
}

Import peopleInTags(const Album& album, std::span<const FaceGroup> groups, const Analyzer& analyzer,
                    const Progress& progress) {
    Import result;
    std::mutex mutex;
    double done = 0;
    forEachInBackground(groups.size(), progress.stop, [&](std::size_t place) {
        const FaceGroup& group = groups[place];
        std::vector<std::size_t> faces;
        std::ranges::copy_if(group.faces, std::back_inserter(faces), [&](std::size_t face) {
            return !group.name().empty() && album.faces[face].tag.name == group.name();
        });
        if (faces.empty())
            return;
        Enrolment person{group.name(), {}};
        Error reason("The faces that are tagged %1, as in %2, are too unclear to enrol anyone by.",
                     {group.name(), album.fileOf(faces[0])});
        try {
            person.samples = samplesToEnrol(album, faces, analyzer.forBackground());
        } catch (const Error& error) {
            reason = error;
        }
        const std::lock_guard lock(mutex);
        std::ranges::copy(doubtsAbout(person), std::back_inserter(result.warnings));
        person.samples.empty() ? result.skipped.push_back(reason) : result.people.push_back(std::move(person));
        progress.report(++done / static_cast<double>(groups.size()));
    });
    std::ranges::sort(result.people, {}, &Enrolment::name);
    return result;
}

SavedFiles findNameInSidecars(std::span<const std::filesystem::path> folders, const std::string& name, bool removes,
                              const Progress& progress) {
    const auto isName = [wanted = normalisedName(name)](const std::string& text) {
        try {
            return normalisedName(text) == wanted;
        } catch (const Error&) {
            return false; // it is nobody's name
        }
    };
    std::set<std::filesystem::path> sidecars;
    for (const std::filesystem::path& folder : folders)
        for (const std::filesystem::path& photo : photosBelow(resolvedPath(folder), progress.stop).files)
            std::ranges::copy(sidecarsOf(photo), std::inserter(sidecars, sidecars.end()));
    SavedFiles result;
    for (double done = 0; const std::filesystem::path& sidecar : sidecars) {
        progress.throwIfCancelled();
        try {
            result.saved += findNameInSidecar(sidecar, isName, removes) ? 1 : 0;
        } catch (const Error& error) {
            result.failures.push_back(error);
        }
        progress.report(++done / static_cast<double>(sidecars.size()));
    }
    return result;
}

} // namespace mien
