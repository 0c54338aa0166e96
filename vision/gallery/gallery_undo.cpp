#include "vision/gallery/gallery.h"

namespace mien {

void Gallery::restorePerson(const GalleryChange& change) {
    people.put(change.person, change.enrolment.name);
    if (change.isRenaming)
        return;
    people.forgetMerge(change.revision);
    erasures.cancel(change.person);
    if (change.wasPublished)
        file_.run("INSERT OR IGNORE INTO published VALUES (?)", change.person);
    for (const Sample& sample : change.enrolment.samples)
        people.putSample(change.person, sample, sample.id);
    for (const RuledOut& correction : change.corrections) {
        // Only a removal took those without a sample. If they are gone after another change, they were erased since.
        const bool mayReturn = correction.sample ? people.hasSample(*correction.sample)
                                                 : !change.samplesOwner || corrections.contains(correction.face.id);
        if (mayReturn && people.find(correction.person))
            corrections.put(correction);
    }
    for (const StoredVisit& visit : change.visits)
        visits.restore(visit);
    for (const GalleryChange::Stranger& stranger : change.strangers) {
        strangers.store(stranger.face, stranger.visits.empty() ? 0 : stranger.visits[0].strangerNumber.value_or(0));
        for (const StoredVisit& visit : stranger.visits)
            visits.restoreStrangerVisit(visit);
    }
}

void Gallery::undoCorrection(const GalleryChange& change, const GalleryChange::Corrected& corrected) {
    if (corrected.wrong)
        requireEnrolled(*corrected.wrong);
    for (const std::int64_t visit : corrections.removeReassignments(change.revision))
        visits.reassign(visit, {change.samplesOwner, corrected.wrong});
    requestRewrite(file_);
    for (const std::int64_t id : corrected.corrections)
        corrections.remove(id);
    for (const std::int64_t id : corrected.samples)
        people.removeSample(change.person, id);
    if (corrected.stranger) {
        strangers.store(*corrected.stranger, corrected.strangerNumber);
        for (const std::int64_t visit : corrected.strangersVisits)
            visits.linkToStranger(visit, corrected.stranger->id);
    }
    if (!change.samplesOwner || requireEnrolled(change.person).samples > 0)
        return;
    // The correction enrolled them, so their visits since then are a stranger's.
    corrections.noteReassignment(file_.revision(), Reassignment::everyVisit, {change.person, std::nullopt});
    pictures.removeOfPerson(change.person);
    visits.reassign(Reassignment::everyVisit, {change.person, std::nullopt});
    people.remove(change.person);
}

bool Gallery::undo(const GalleryChange& change) {
    bool isPossible = false;
    file_.writing([&] {
        isPossible = file_.hasRevision(change.revision) && (!change.samplesOwner || people.find(*change.samplesOwner));
        if (isPossible)
            file_.changing([&] {
                if (change.overruled)
                    return visits.undoOverruling(change.revision, change.overruled->first, change.overruled->second);
                change.corrected ? undoCorrection(change, *change.corrected) : restorePerson(change);
                pictures.restore(change.pictures);
            });
    });
    if (isPossible && change.corrected)
        file_.rewrite();
    return isPossible;
}

} // namespace mien
