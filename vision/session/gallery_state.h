#pragma once

#include "vision/error.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// A gallery at one moment, as naming and the visits need it.
struct GalleryState {
    GalleryState() = default;
    /// Throws Error.
    explicit GalleryState(const Gallery& gallery);

    /// The enrolled person who has this id, or into whom its owner was merged. Null if there is none.
    const Person* find(PersonId id) const;

    bool hasOnlyAsciiNames() const;

    /// Brings names that an earlier state gave up to date, and takes away those of people who are gone.
    void correctNames(std::vector<Face>& faces) const;

    std::map<PersonId, Person> people;
    std::map<PersonId, PersonId> merges;
    std::shared_ptr<const Matcher> matcher; ///< null if nobody is enrolled
    std::multimap<std::int64_t, Reassignment> reassignments;
    int visitDays = 0;
    int strangerDays = 0;
    int samplesToUpgrade = 0; ///< see sample_upgrade.h
    /// Why the file can't be read, if it can't. Then nobody is named, but that doesn't mean that anyone was removed.
    std::optional<Error> trouble;
};

} // namespace mien
