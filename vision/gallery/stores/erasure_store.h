#pragma once

#include "vision/gallery/gallery_file.h"
#include "vision/recognition/matcher.h"

#include <set>

namespace mien {

/// Who was erased, and whose erasure from the remembered folders is unfinished.
class ErasureStore {
public:
    explicit ErasureStore(const GalleryFile& file) : file_(file) {}

    /// Everyone who was ever removed. Only these random ids are left of them.
    std::set<PersonId> all() const;
    std::vector<PersonId> unfinished() const { return file_.integers("SELECT DISTINCT person FROM erasing"); }
    /// Adds the people whose erasure is unfinished, without names.
    void addUnfinishedTo(Roster& roster) const;
    /// Deletes the descriptors that were kept for finding the person elsewhere.
    void finish(PersonId person);

private:
    friend class Gallery;

    /// With `keepsDescriptors`, the erasure is unfinished.
    void add(PersonId person, bool keepsDescriptors);
    void cancel(PersonId person) { file_.run("DELETE FROM erasures WHERE person = ?", person); }

    const GalleryFile& file_;
};

} // namespace mien
