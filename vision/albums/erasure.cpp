#include "vision/albums/erasure.h"

#include "vision/albums/groups.h"

#include <set>

namespace mien {
namespace {

std::vector<std::int64_t> facesOf(const Person& person, PhotoIndex& index,
                                  const std::shared_ptr<const GalleryState>& gallery) {
    const std::vector<IndexedPhoto> photos = index.photos();
    const auto album = std::make_shared<const Album>(photos);
    std::set<std::int64_t> others;
    std::multimap<std::filesystem::path, const AlbumFace*> theirs; // by each copy of their photo
    for (const FaceGroup& group : Grouper(album, gallery, Strictness::Lenient).groups()) {
        for (const std::size_t place : group.faces) {
            const AlbumFace& face = album->faces[place];
            if (group.person && group.person->id == person.id)
                for (const std::filesystem::path& file : album->photos[face.photo].files)
                    theirs.emplace(file, &face);
            else if (group.person || face.mark.kind == Mark::Kind::Apart)
                others.insert(face.id);
        }
    }

    // These include the faces of copies, which no album shows.
    std::vector<std::int64_t> found;
    for (const IndexedPhoto& photo : photos) {
        const auto [first, last] = theirs.equal_range(photo.photo.files.front());
        for (const AlbumFace& face : photo.faces) {
            const Descriptors descriptors = face.descriptors();
            const auto isSame = [&](const auto& own) {
                return separation(own.second->descriptors(), descriptors) < AlbumFace::sameShot;
            };
            if (!others.contains(face.id) &&
                (std::any_of(first, last, isSame) ||
                 gallery->matcher->compareWith(person.name, descriptors, Strictness::Lenient).value().margin >= 0))
                found.push_back(face.id);
        }
    }
    return found;
}

} // namespace

Erasure erasePerson(PersonId person, Gallery& gallery, const std::shared_ptr<PhotoIndex>& open) {
    const std::vector<RememberedFolder> folders = rememberedFolders(gallery.file());
    // They are recognised by their samples, so those are read before they go.
    const auto before = folders.empty() && !open ? nullptr : std::make_shared<const GalleryState>(gallery);
    Erasure erasure;
    std::exception_ptr trouble;
    try {
        erasure.change = gallery.remove(person);
    } catch (const Error&) {
        if (!before || !before->people.contains(person) || GalleryState(gallery).people.contains(person))
            throw;
        trouble = std::current_exception(); // they are gone, and only the rewriting failed
    }

    const auto eraseFrom = [&](const std::filesystem::path& folder,
                               const std::function<std::shared_ptr<PhotoIndex>()>& get) {
        try {
            const std::shared_ptr<PhotoIndex> index = get();
            const std::vector<std::int64_t> faces = facesOf(before->people.at(person), *index, before);
            erasure.parts.push_back({index->file(), index, index->eraseFaces(faces)});
            if (!faces.empty())
                index->compact();
        } catch (const Error& error) {
            erasure.failures.push_back(Error(
                "Their faces may remain in the index of %1, until you forget that folder. %2", {folder, error.what()}));
        }
    };
    if (open)
        eraseFrom(open->folder(), [&] { return open; });
    for (const RememberedFolder& one : folders)
        if (!open || one.index != open->file() || !open->isRemembered())
            eraseFrom(one.folder, [&] {
                return one.trouble ? throw Error(*one.trouble) : std::make_shared<PhotoIndex>(one.folder, one.index);
            });
    if (trouble)
        std::rethrow_exception(trouble);
    return erasure;
}

std::size_t Erasure::countFaces() const {
    std::size_t count = 0;
    for (const Part& part : parts)
        count += part.faces.size();
    return count;
}

void Erasure::restoreFaces() const {
    for (const auto& [file, open, faces] : parts) {
        const std::shared_ptr<PhotoIndex> index = open.lock();
        index ? index->restoreFaces(faces) : PhotoIndex({}, file).restoreFaces(faces);
    }
}

} // namespace mien
