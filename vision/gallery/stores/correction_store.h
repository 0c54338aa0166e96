#pragma once

#include "vision/gallery/gallery_file.h"
#include "vision/recognition/matcher.h"

namespace mien {

/// What the user has corrected: faces that are not someone's, and visits that were given to someone else.
class CorrectionStore {
public:
    explicit CorrectionStore(const GalleryFile& file) : file_(file) {}

    void addTo(Roster& roster) const;
    /// Those of the latest corrections, by visit, each visit's in order.
    std::multimap<std::int64_t, Reassignment> reassignments() const;

private:
    friend class Gallery;

    /// The person's own, and those of others that have one of the person's samples for their face.
    std::vector<RuledOut> involving(PersonId person) const;
    /// Other people's that have no sample.
    std::vector<RuledOut> withoutSampleExceptOf(PersonId person) const {
        return where("sample IS NULL AND person != ?1", person);
    }
    bool contains(std::int64_t correction) const;
    void put(const RuledOut& correction);
    /// Gives the corrections that are tied to this sample the descriptors that they lack.
    void addDescriptors(const Sample& sample);
    void move(PersonId person, PersonId into);
    void remove(std::int64_t correction);
    /// Removes all that have no sample, and returns how many.
    int removeWithoutSample();

    void noteReassignment(Revision revision, std::int64_t visit, const Reassignment& change);
    /// Returns their visits.
    std::vector<std::int64_t> removeReassignments(Revision revision);

    std::vector<RuledOut> where(const char* condition, std::int64_t value) const;

    const GalleryFile& file_;
};

} // namespace mien
