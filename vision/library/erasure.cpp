#include "vision/library/erasure.h"

#include "vision/base/log.h"
#include "vision/library/clustering.h"
#include "vision/library/groups.h"

namespace mien {
namespace {

std::vector<std::int64_t> facesOf(const ErasedPerson& person, PhotoIndex& index) {
    const std::shared_ptr<const GalleryState>& gallery = person.known;
    const std::vector<IndexedPhoto> photos = index.photos(true);
    const auto album = std::make_shared<Album>(photos);
    if (!album->isClustered()) // after a scan that didn't end, or with photos that are away
        cluster(*album);
    std::set<std::int64_t> others;
    std::set<std::int64_t> voteless;
    std::multimap<std::filesystem::path, const AlbumFace*> theirs; // by each copy of their photo
    for (const FaceGroup& group : Grouper(album, gallery, Strictness::Lenient).groups()) {
        for (const std::size_t place : group.faces) {
            const AlbumFace& face = album->faces[place];
            if (face.clarity == Clarity::Poor || group.isIgnored)
                voteless.insert(face.id);
            if (group.person ? group.person->id == person.id
                             : group.suggestion && group.suggestion->person == person.id)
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
            // A face that has no vote in a group is erased from a near miss on, as a whole group is.
            const float least = voteless.contains(face.id) ? nearMiss : 0;
            if (!others.contains(face.id) &&
                (std::any_of(first, last, isSame) ||
                 gallery->matcher->compareWith(person.id, descriptors, Strictness::Lenient).value().margin >= least))
                found.push_back(face.id);
        }
    }
    return found;
}

/// Completes every unfinished erasure. `erasure` gets the parts of its own person, and all the failures.
void finish(Gallery& gallery, const std::shared_ptr<PhotoIndex>& open, Erasure& erasure, const std::string& name = {}) {
    const auto attempt = [&](const std::function<void()>& step) {
        try {
            step();
        } catch (const Error& error) {
            erasure.failures.push_back(
                Error("A removal is unfinished, and Mien tries again at its next start. %1", {error.what()}));
        }
    };
    attempt([&] {
        if (gallery.erasures.unfinished().empty())
            return;
        const auto known = std::make_shared<GalleryState>(gallery, true);
        if (const auto erased = known->people.find(erasure.change.person); erased != known->people.end())
            erased->second.name = name; // for the faces that tags name
        const std::vector<ErasedPerson> people = erasedBetween(known, *known);
        const auto sweep = [&](const std::shared_ptr<PhotoIndex>& index) {
            for (const ErasedPerson& person : people) {
                std::vector<PhotoIndex::ErasedFace> faces = eraseFrom(*index, person);
                if (person.id == erasure.change.person)
                    erasure.parts.push_back({index->file(), index, std::move(faces)});
                index->rewriteWithout(person.id);
            }
        };
        if (open)
            attempt([&] { sweep(open); });
        // The open one's file too, since this reads it with every model.
        for (const RememberedFolder& one : rememberedFolders(gallery.file()))
            attempt([&] {
                sweep(one.trouble ? throw Error(*one.trouble)
                                  : std::make_shared<PhotoIndex>(one.folder, one.index, gallery.connection().models()));
            });
        for (const ErasedPerson& person : erasure.failures.empty() ? people : std::vector<ErasedPerson>())
            gallery.erasures.finish(person.id);
    });
    try {
        gallery.connection().rewrite();
    } catch (const Error& error) {
        erasure.failures.push_back(error);
    }
}

} // namespace

std::vector<PhotoIndex::ErasedFace> eraseFrom(PhotoIndex& index, const ErasedPerson& person) {
    // A scan that is storing now may have read the gallery before the person was removed.
    index.awaitWriters();
    return index.eraseFaces(facesOf(person, index), person);
}

Erasure erasePerson(PersonId person, Gallery& gallery, const std::shared_ptr<PhotoIndex>& open) {
    if (!open && rememberedFolders(gallery.file()).empty())
        return {gallery.remove(person), {}, {}};
    const std::string name = gallery.requireEnrolled(person).name;
    Erasure erasure{gallery.beginErasure(person), {}, {}};
    finish(gallery, open, erasure, name);
    return erasure;
}

std::vector<Error> finishErasures(const std::filesystem::path& gallery) {
    try {
        // A program that holds the lock finishes them, and a command that doesn't need the gallery must not wait.
        const Gallery read(gallery, Access::Read, {.patience = {std::chrono::milliseconds(100)}});
        if (!read.connection().isRewritePending() && read.erasures.unfinished().empty())
            return {};
    } catch (const Error&) {
        return {};
    }
    try {
        Gallery writable(gallery, Access::Amend, optionsForErasing());
        Erasure erasure;
        finish(writable, {}, erasure);
        return erasure.failures;
    } catch (const Error& error) {
        return {Error("A removal is unfinished, and Mien tries again at its next start. %1", {error.what()})};
    }
}

const std::vector<ErasedPerson>& ErasureFollower::poll() {
    try {
        const Gallery gallery(gallery_, Access::Read);
        if (gallery.connection().revision() == known_->revision)
            return erased_;
        const auto now = std::make_shared<const GalleryState>(gallery, true);
        std::erase_if(erased_, [&](const ErasedPerson& person) { return !now->erased.contains(person.id); });
        for (const std::shared_ptr<const GalleryState>& state : {known_, now})
            for (const ErasedPerson& person : erasedBetween(state, *now))
                if (std::ranges::find(erased_, person.id, &ErasedPerson::id) == erased_.end())
                    erased_.push_back(person);
        known_ = now;
    } catch (const Error& error) {
        logEvent("gallery", error.pattern()); // nobody can be removed from an unreadable gallery either
    }
    return erased_;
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
