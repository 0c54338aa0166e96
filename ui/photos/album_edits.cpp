#include "ui/photos/album_edits.h"

#include "ui/common/text.h"
#include "vision/gallery/names.h"
#include "vision/library/originals.h"

#include <unordered_map>

namespace mien {
namespace {

PhotoIndex::Marks marksFor(const FaceSet& set, const Mark& mark) {
    PhotoIndex::Marks marks;
    for (const std::size_t face : set.faces)
        marks.emplace_back(set.album->faces[face].id, mark);
    return marks;
}

Mark markOfGroup(const std::optional<Person>& person) {
    return person ? Mark{Mark::Kind::Person, person->id} : Mark{Mark::Kind::Together, randomId()};
}

/// When only part of a group is marked, regrouping would move the rest with it. So the rest is marked as staying.
void pinRestOfGroups(PhotoIndex::Marks& marks, const GroupedAlbum& grouped) {
    using enum Mark::Kind;
    const std::unordered_map<std::int64_t, Mark> moving(marks.begin(), marks.end());
    const auto moves = [&](std::size_t face) { return moving.contains(grouped.album->faces[face].id); };
    const auto isMarked = [&](std::size_t face) { return grouped.marks[face] != Mark(); };
    for (const FaceGroup& group : grouped.groups) {
        const auto leaving = std::ranges::find_if(group.faces, moves);
        if (leaving == group.faces.end())
            continue;
        const auto marked = std::ranges::find_if(group.faces, isMarked);
        // The rest of an unnamed group would be recognised by the very face that is named now.
        const bool isHeld =
            group.name().empty() && !group.isIgnored && moving.at(grouped.album->faces[*leaving].id).isOfPerson();
        const Mark own = !group.person && !group.tagName.empty() ? Mark::ofTag(group.tagName)
                         : group.person                          ? Mark{Presumed, group.person->id}
                         : isHeld                                ? Mark{Held, randomId()}
                         : marked == group.faces.end()           ? markOfGroup({})
                                                                 : grouped.marks[*marked];
        for (const std::size_t face : group.faces) {
            const bool staysByTag =
                !isHeld && !grouped.album->faces[face].tag.name.empty() && !grouped.album->faces[face].tag.isMatch;
            if (!moves(face) && (isMarked(face) ? isHeld && grouped.marks[face].kind != Apart : !staysByTag))
                marks.emplace_back(grouped.album->faces[face].id, own);
        }
    }
}

} // namespace

std::function<void()> AlbumEdits::mark(PhotoIndex::Marks marks,
                                       const std::function<void(std::function<void()>)>& done) {
    pinRestOfGroups(marks, *album_.grouped());
    const auto before = std::make_shared<PhotoIndex::Marks>();
    std::function<void()> restore = [this, before, index = std::weak_ptr(album_.index())] {
        if (index.lock() == album_.index())
            album_.mark(*before);
    };
    album_.mark(marks, [=](PhotoIndex::Marks old) {
        *before = std::move(old);
        if (done)
            done(restore);
    });
    return restore;
}

void AlbumEdits::apply(const QString& summary, PhotoIndex::Marks marks, const std::optional<GalleryChange>& change) {
    hasCorrections_ = hasCorrections_ || !change;
    mark(std::move(marks), [=, this](std::function<void()> restore) {
        gallery_.record({summary, change, std::move(restore)});
    });
}

void AlbumEdits::rename(const Person& person, const QString& name) {
    gallery_.edit(tr("Renamed %1 to %2").arg(QString::fromStdString(person.name), name),
                  [id = person.id, name](Gallery& gallery) { return gallery.rename(id, name.toStdString()); });
}

void AlbumEdits::name(const FaceSet& set, const QString& name, std::optional<PersonId> enrolled) {
    if (set.kind != FaceSet::Kind::Group)
        removeFromEachPerson(set, name.toStdString());
    enrol(set, name, enrolled);
}

/// As a step of its own for each person, but for the one who is `spared`.
void AlbumEdits::removeFromEachPerson(const FaceSet& set, const std::string& spared) {
    const GroupedAlbum& grouped = *album_.grouped();
    std::map<const FaceGroup*, std::vector<std::size_t>> parts;
    for (const std::size_t face : set.album == grouped.album ? set.faces : std::vector<std::size_t>())
        if (const FaceGroup* group = grouped.groupOf(face); group && group->person && group->name() != spared)
            parts[group].push_back(face);
    for (const auto& part : parts)
        removeFromSamples(faceSetOf(grouped, part.second), [this, name = part.first->name()](
                                                               const std::optional<GalleryChange>& change) {
            if (change)
                gallery_.record({tr("Took faces out of the samples of %1").arg(QString::fromStdString(name)), change});
        });
}

void AlbumEdits::enrol(const FaceSet& set, const QString& name, std::optional<PersonId> enrolled) {
    const std::string typed = name.toStdString();
    hasCorrections_ = hasCorrections_ || set.kind != FaceSet::Kind::Group;
    const auto correct = [set, typed, enrolled, analyzer = analyzer_.get(), &watcher = gallery_.watcher()] {
        const std::string wanted = normalisedName(typed);
        const std::shared_ptr<const GalleryState> state = watcher.state();
        Correction correction{.wrong = set.person && set.person->name != wanted ? std::optional(set.person->id)
                                                                                : std::nullopt,
                              .name = wanted,
                              .faces = samplesToEnrol(*set.album, set.faces, *analyzer)};
        if (correction.faces.empty() &&
            std::ranges::none_of(state->people, [&](const auto& entry) { return entry.second.name == wanted; }))
            throw Error("These faces are too unclear to enrol anyone by. Name a clearer one first.");
        return watcher.use(Access::Write, [&](Gallery& gallery) {
            if (enrolled)
                correction.name = gallery.requireEnrolled(*enrolled).name;
            return gallery.correct(correction);
        });
    };
    if (!analyzer_.get())
        return;
    // For someone who is enrolled, the faces move at once, and their samples follow.
    std::function<void()> restore;
    for (const auto& [id, person] : gallery_.state().people)
        if (enrolled ? id == *enrolled : person.name == typed)
            restore = mark(marksFor(set, {Mark::Kind::Person, id}));
    const QString summary = tr("Named %1 as %2").arg(Text::faces(set.faces.size()), name);
    const auto done = [=, this, index = std::weak_ptr(album_.index())](const GalleryChange& change) {
        if (restore)
            gallery_.record({summary, change, restore});
        else if (index.lock() == album_.index() && album_.index())
            apply(summary, marksFor(set, {Mark::Kind::Person, change.person}), change);
        else
            gallery_.record({summary, change});
    };
    jobs_.run(correct, done, [=, this](const Error& error) {
        if (restore)
            restore();
        Q_EMIT failed(Text::of(error));
    });
}

void AlbumEdits::takeOut(const FaceSet& leaving) {
    removeFromSamples(leaving, [this, leaving](const std::optional<GalleryChange>& change) {
        hasCorrections_ = true;
        apply(tr("Took %1 out, as a new group").arg(Text::faces(leaving.faces.size())),
              marksFor(leaving, {Mark::Kind::Apart, randomId()}), change);
    });
}

/// Removes the faces from their person's samples, where they would go on giving that name to others.
void AlbumEdits::removeFromSamples(const FaceSet& set,
                                   const std::function<void(const std::optional<GalleryChange>&)>& then) {
    if (!set.person) {
        removeFromEachPerson(set, {});
        return then(std::nullopt);
    }
    using Outcome = std::pair<std::optional<GalleryChange>, bool>; // and whether they are all of the samples
    const auto remove = [set, person = set.person->id](Gallery& gallery) {
        std::vector<Sample> samples = gallery.people.samplesOf(person, false);
        const std::size_t others = std::erase_if(samples, [&](const Sample& sample) {
            return std::ranges::none_of(set.faces, [&](std::size_t face) {
                return sample.origin == set.album->fileOf(face).filename() &&
                       separation(sample.descriptors, set.album->faces[face].descriptors()) < AlbumFace::sameShot;
            });
        });
        Outcome outcome{std::nullopt, others == 0 && !samples.empty()};
        for (const Sample& sample : others > 0 ? samples : std::vector<Sample>())
            if (GalleryChange before = gallery.removeSample(person, sample.id); !outcome.first)
                outcome.first = std::move(before);
        return outcome;
    };
    const auto done = [this, then, name = set.person->name,
                       index = std::weak_ptr(album_.index())](const Outcome& outcome) {
        if (index.lock() == album_.index())
            then(outcome.first);
        if (outcome.second)
            Q_EMIT failed(tr("Mien knows %1 by these faces alone, and still takes them for that person in video. "
                             "Rename or remove %1 under People.")
                              .arg(QString::fromStdString(name)));
    };
    gallery_.use(Access::Amend, this, remove, done);
}

void AlbumEdits::merge(const std::vector<FaceSet>& groups) {
    std::optional<Person> person;
    for (const FaceSet& group : groups) {
        if (person && group.person) {
            Q_EMIT failed(tr("%1 and %2 are both enrolled. If they are one person, merge them under People.")
                              .arg(QString::fromStdString(person->name), QString::fromStdString(group.person->name)));
            return;
        }
        person = person ? person : group.person;
    }
    const auto tagged = std::ranges::find_if(groups, [](const FaceSet& group) { return !group.tagName.empty(); });
    const Mark mark = !person && tagged != groups.end() ? Mark::ofTag(tagged->tagName) : markOfGroup(person);
    PhotoIndex::Marks marks;
    for (const FaceSet& group : groups)
        if (!group.person)
            std::ranges::copy(marksFor(group, mark), std::back_inserter(marks));
    apply(groups.size() > 1 ? tr("Merged %n groups", nullptr, static_cast<int>(groups.size()))
                            : tr("Merged %1").arg(Text::faces(marks.size())),
          marks);
}

void AlbumEdits::ignore(const FaceSet& set) {
    apply(tr("Ignored %1").arg(Text::faces(set.faces.size())), marksFor(set, {Mark::Kind::Ignored}));
}

void AlbumEdits::markAsNoFace(const FaceSet& set) {
    removeFromSamples(set, [this, set](const std::optional<GalleryChange>& change) {
        hasCorrections_ = true;
        apply(tr("Marked as no face: %L1").arg(set.faces.size()), marksFor(set, {Mark::Kind::NotAFace}), change);
    });
}

void AlbumEdits::moveTo(const FaceSet& set, const FaceSet& group) {
    if (group.person)
        return name(set, QString::fromStdString(group.person->name), group.person->id);
    removeFromSamples(set, [this, set, group](const std::optional<GalleryChange>& change) {
        // Held, or the group might now get the name that the faces have left.
        const auto hasName = [&grouped = *album_.grouped(), &set](std::size_t face) {
            return grouped.album != set.album || (grouped.groupOf(face) && !grouped.groupOf(face)->name().empty());
        };
        const Mark mark =
            !group.tagName.empty()
                ? Mark::ofTag(group.tagName)
                : Mark{std::ranges::any_of(set.faces, hasName) ? Mark::Kind::Held : Mark::Kind::Together, randomId()};
        PhotoIndex::Marks marks = marksFor(set, mark);
        if (group.tagName.empty())
            std::ranges::copy(marksFor(group, mark), std::back_inserter(marks));
        hasCorrections_ = true;
        apply(tr("Moved %1").arg(Text::faces(set.faces.size())), marks, change);
    });
}

void AlbumEdits::addFace(const AlbumPhoto& photo, const cv::Rect2f& box,
                         const std::function<void(const AlbumFace&)>& done) {
    album_.addFace(photo, box, [this, done, index = std::weak_ptr(album_.index())](const AlbumFace& face) {
        hasCorrections_ = true;
        gallery_.record({tr("Added a face"), {}, [this, index, id = face.id] {
                             if (index.lock() == album_.index())
                                 album_.mark({{id, {}}});
                         }});
        done(face);
    });
}

void AlbumEdits::keepApart(std::int64_t face, std::int64_t other) {
    hasCorrections_ = true;
    album_.setDifferent(face, other, true);
    gallery_.record({tr("Kept two groups apart"), {}, [=, this] { album_.setDifferent(face, other, false); }});
}

void AlbumEdits::setLeftOut(const std::string& folder, bool isLeftOut) {
    hasCorrections_ = true;
    album_.setLeftOut(folder, isLeftOut);
    gallery_.record({(isLeftOut ? tr("Left out %1") : tr("Took in %1 again")).arg(QString::fromStdString(folder)),
                     {},
                     [=, this] { album_.setLeftOut(folder, !isLeftOut); }});
}

void AlbumEdits::bringBack(const FaceSet& set) {
    // Unmarked faces would follow any faces of their cluster that are still ignored.
    const std::int64_t first = randomId();
    PhotoIndex::Marks marks;
    for (const std::size_t index : set.faces) {
        const AlbumFace& face = set.album->faces[index];
        marks.push_back({face.id, {Mark::Kind::Together, first ^ face.cluster.value_or(0)}});
    }
    apply(tr("Brought back %1").arg(Text::faces(set.faces.size())), marks);
}

} // namespace mien
