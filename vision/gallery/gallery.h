#pragma once

#include "vision/gallery/stores/correction_store.h"
#include "vision/gallery/stores/erasure_store.h"
#include "vision/gallery/stores/people_store.h"
#include "vision/gallery/stores/picture_store.h"
#include "vision/gallery/stores/uptime_store.h"
#include "vision/gallery/stores/visit_store.h"

namespace mien {

/// One SQLite file that several processes may use at once. Read it through the stores. Changes that span stores are
/// made here, each in one transaction. All members throw Error. For one thread at a time.
class Gallery {
    GalleryFile file_; // before the stores, which refer to it

public:
    struct Added {
        int people = 0;
        int samples = 0;
        int repeats = 0; ///< samples that their person had already
    };

    Gallery(const std::filesystem::path& file, Access access, const GalleryOptions& options = {})
        : file_(file, access, options) {}
    /// An empty gallery in an unlinked file beside `file`, so even a kill leaves nothing. Errors name `file`.
    static Gallery scratchFor(const std::filesystem::path& file) { return {file, Database::Mode::Scratch}; }
    Gallery(const Gallery&) = delete;
    Gallery& operator=(const Gallery&) = delete;

    PeopleStore people{file_};
    VisitStore visits{file_};
    PictureStore pictures{file_};
    UptimeStore uptimes{file_};
    StrangerStore strangers{file_};
    CorrectionStore corrections{file_};
    ErasureStore erasures{file_};

    const std::filesystem::path& file() const { return file_.file(); }
    /// For revisions, transactions, and rewriting the file.
    const GalleryFile& connection() const { return file_; }
    void setPatience(const Patience& patience) { file_.setPatience(patience); }

    /// Everyone's samples and corrections.
    Roster roster() const;
    Person requireEnrolled(PersonId person) const;
    /// Reads every page, row and crop, and throws at the first fault.
    void check() const;

    Added add(std::span<const Enrolment> enrolments);
    /// Gives samples and strangers that are still there the descriptors that they lack.
    void addDescriptors(std::span<const OwnedSample> samples);
    GalleryChange rename(PersonId person, const std::string& name);
    /// Gives the samples and visits of `person` to `into`, and removes `person`.
    GalleryChange merge(PersonId person, PersonId into);
    /// Erases the person's name, samples, crops and visits from the file, and their face where it is kept as a
    /// stranger's or as a correction.
    GalleryChange remove(PersonId person);
    /// Like `remove`, for a person who must be erased from photo indexes too. The descriptors stay, without a name,
    /// until `erasures.finish`, and the file is not yet rewritten.
    GalleryChange beginErasure(PersonId person) { return erase(person, true); }
    /// Removing a person's last sample removes the person.
    GalleryChange removeSample(PersonId person, std::int64_t sample);
    /// Reassigns visits, and records the faces so that the mistake isn't repeated. A new name needs a face.
    GalleryChange correct(const Correction& correction);
    /// The user's word on whether a visit, stored or not, was a person or a print.
    GalleryChange overrule(std::int64_t visit, bool isLive);
    /// The people whose presence a broker is told of.
    std::set<PersonId> published() const;
    void setPublished(PersonId person, bool isPublished);
    /// Erases the "Not This Person" faces that aren't anyone's samples. Returns how many.
    int forgetCorrections();
    /// Returns false, and changes nothing, if this file never had the change, or if the samples' owner has been removed
    /// since: that must stay erased.
    [[nodiscard]] bool undo(const GalleryChange& change);

    /// Both also erase what has expired under the new limit.
    void setVisitDays(int days);
    void setStrangerDays(int days);
    /// Of enrolled people's visits. Switching them off erases them.
    void setKeepsPictures(bool keeps);

private:
    Gallery(const std::filesystem::path& file, Database::Mode mode) : file_(file, mode) {}

    /// Returns the ids of the samples that were new.
    std::vector<std::int64_t> addSamples(const Enrolment& enrolment, Added& added);
    GalleryChange changePerson(PersonId person, const std::function<void(GalleryChange&)>& work);
    GalleryChange erase(PersonId person, bool keepsDescriptors);
    void eraseLookalikes(GalleryChange& before);
    void restorePerson(const GalleryChange& change);
    void undoCorrection(const GalleryChange& change, const GalleryChange::Corrected& corrected);
    /// Does `work` as one change, and then rewrites the file.
    void erasing(const std::function<void()>& work);
};

} // namespace mien
