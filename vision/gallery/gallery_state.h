#pragma once

#include "vision/base/error.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// A snapshot of a gallery, with what naming and the visit log need.
struct GalleryState {
    GalleryState() = default;
    /// Throws Error. With `knowsErasing`, `people` includes everyone whose erasure is unfinished, without names.
    explicit GalleryState(const Gallery& gallery, bool knowsErasing = false);

    /// A state whose `people` are the erased people, with only their ids. Throws Error.
    static GalleryState ofErased(const Gallery& gallery);

    /// The enrolled person who has this id, or into whom its owner was merged. Null if there is none.
    const Person* find(PersonId id) const;

    bool hasOnlyAsciiNames() const;

    /// Updates names that an earlier state gave, and clears the names of people who are gone.
    void correctNames(std::vector<Face>& faces) const;

    Revision revision = 0;
    std::map<PersonId, Person> people;
    std::map<PersonId, PersonId> merges;
    std::set<PersonId> erased;
    std::shared_ptr<const Matcher> matcher; ///< null if nobody is enrolled
    std::multimap<std::int64_t, Reassignment> reassignments;
    std::map<std::int64_t, bool> overrulings;
    std::set<PersonId> published;
    bool keepsPictures = false;
    int visitDays = 0;
    int strangerDays = 0;
    int samplesToUpgrade = 0; ///< see sample_upgrade.h
    /// Set if the file can't be read. Nobody is named then, which doesn't mean that anyone was removed.
    std::optional<Error> trouble;
};

/// An erased person, with a state that still has their descriptors.
struct ErasedPerson {
    /// Whether the face is at least a near miss, and isn't identified as another enrolled person.
    bool resembles(const Descriptors& face) const;
    /// Whether `other` is this person's id, or the id of someone who was merged into them.
    bool hadId(PersonId other) const { return known->find(other) == known->find(id); }

    PersonId id = 0;
    std::shared_ptr<const GalleryState> known;
};

std::vector<ErasedPerson> erasedBetween(const std::shared_ptr<const GalleryState>& before, const GalleryState& after);

} // namespace mien
