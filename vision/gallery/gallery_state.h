#pragma once

#include "vision/base/error.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// A gallery at one moment, as naming and the visits need it.
struct GalleryState {
    GalleryState() = default;
    /// Throws Error. With `knowsErasing`, those whose erasure is unfinished are among the people, without names.
    explicit GalleryState(const Gallery& gallery, bool knowsErasing = false);

    /// One whose people are those who were erased, with nothing but their ids. Throws Error.
    static GalleryState ofErased(const Gallery& gallery);

    /// The enrolled person who has this id, or into whom its owner was merged. Null if there is none.
    const Person* find(PersonId id) const;

    bool hasOnlyAsciiNames() const;

    /// Brings names that an earlier state gave up to date, and takes away those of people who are gone.
    void correctNames(std::vector<Face>& faces) const;

    Revision revision = 0;
    std::map<PersonId, Person> people;
    std::map<PersonId, PersonId> merges;
    std::set<PersonId> erased;
    std::shared_ptr<const Matcher> matcher; ///< null if nobody is enrolled
    std::multimap<std::int64_t, Reassignment> reassignments;
    int visitDays = 0;
    int strangerDays = 0;
    int samplesToUpgrade = 0; ///< see sample_upgrade.h
    /// Why the file can't be read, if it can't. Then nobody is named, but that doesn't mean that anyone was removed.
    std::optional<Error> trouble;
};

/// Someone who has been erased, with a state that still knows them.
struct ErasedPerson {
    /// Generously, unless it is more like someone else who is enrolled.
    bool resembles(const Descriptors& face) const;
    /// Their own, or that of someone who was merged into them.
    bool hadId(PersonId other) const { return known->find(other) == known->find(id); }

    PersonId id = 0;
    std::shared_ptr<const GalleryState> known;
};

std::vector<ErasedPerson> erasedBetween(const std::shared_ptr<const GalleryState>& before, const GalleryState& after);

} // namespace mien
