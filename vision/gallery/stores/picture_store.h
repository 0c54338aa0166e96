#pragma once

#include "vision/gallery/gallery_file.h"

namespace mien {

/// Each stored visit's own picture. An enrolled person's is kept only if pictures are switched on, and a stranger's
/// only as long as that stranger's face. Each is erased with its visit.
class PictureStore {
public:
    explicit PictureStore(const GalleryFile& file) : file_(file) {}

    bool areKept() const { return file_.setting("visit_pictures").value_or(0) != 0; }
    /// Empty if the visit has none, or it has expired.
    std::vector<unsigned char> of(std::int64_t visit) const;
    /// Does nothing unless the visit is stored, and its picture may be kept.
    void store(std::int64_t visit, Bytes jpeg);

private:
    friend class Gallery;

    /// Erases the pictures of enrolled people if they are switched off.
    void setKept(bool areKept);
    /// Appends the visit's picture, if it has one.
    void collect(std::int64_t visit, std::vector<VisitPicture>& pictures) const;
    /// Stores each picture under the rules for whose its visit is now, or else erases it.
    void restore(std::span<const VisitPicture> pictures);
    /// Erases the pictures of a person who is becoming a stranger.
    void removeOfPerson(PersonId person) {
        file_.run("DELETE FROM pictures WHERE visit IN (SELECT id FROM visits WHERE person = ?)", person);
    }

    const GalleryFile& file_;
};

} // namespace mien
