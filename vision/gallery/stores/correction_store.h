#pragma once

#include "vision/gallery/gallery_file.h"
#include "vision/recognition/matcher.h"

namespace mien {

/// What the user has corrected: faces that are not someone's, and visits that were given to someone else.
class CorrectionStore {
public:
    explicit CorrectionStore(const GalleryFile& file) : file_(file) {}

    void addTo(Roster& roster) const;
    /// The latest reassignments by visit id, oldest first within a visit.
    std::multimap<std::int64_t, Reassignment> reassignments() const;

private:
    friend class Gallery;

    /// The person's own corrections, and other people's that are tied to one of the person's samples.
    std::vector<RuledOut> involving(PersonId person) const {
        return where("person = ?1 OR sample IN (SELECT id FROM samples WHERE person = ?1)", person);
    }
    std::vector<RuledOut> withoutSampleExceptOf(PersonId person) const {
        return where("sample IS NULL AND person != ?1", person);
    }
    bool contains(std::int64_t correction) const {
        return file_.integer("SELECT id FROM corrections WHERE id = ?", correction).has_value();
    }
    void put(const RuledOut& correction);
    /// Gives the corrections that are tied to this sample the descriptors that they lack.
    void addDescriptors(const Sample& sample);
    void move(PersonId person, PersonId into) {
        file_.run("UPDATE corrections SET person = ? WHERE person = ?", into, person);
    }
    void remove(std::int64_t correction) { file_.run("DELETE FROM corrections WHERE id = ?", correction); }
    /// Returns how many corrections were removed.
    int removeWithoutSample();

    void noteReassignment(Revision revision, std::int64_t visit, const Reassignment& change);
    /// Returns the ids of the visits that had been reassigned.
    std::vector<std::int64_t> removeReassignments(Revision revision) {
        return file_.integers("DELETE FROM reassignments WHERE revision = ? RETURNING visit", revision);
    }

    std::vector<RuledOut> where(const char* condition, std::int64_t value) const;

    const GalleryFile& file_;
};

} // namespace mien
