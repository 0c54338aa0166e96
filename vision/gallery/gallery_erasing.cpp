// The changes of a gallery that erase something.

#include "vision/base/error.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// The person's face may have been stored before enrolment: as a stranger, or in someone else's correction.
void Gallery::eraseLookalikes(GalleryChange& before) {
    Roster roster;
    roster.addPerson(before.person, {});
    for (const Sample& sample : before.enrolment.samples)
        roster.addSample(before.person, sample.descriptors);
    for (const RuledOut& correction : before.corrections)
        if (correction.person == before.person)
            roster.addCorrection(before.person, correction.face.descriptors);
    const Matcher matcher(std::move(roster));
    const auto likeness = [&](const Sample& face) {
        return matcher.compareWith(before.person, face.descriptors, Strictness::Balanced).value();
    };

    // A near miss erases only the stranger's face, since among other people it might have been a match. Erasing their
    // visits too needs a match.
    for (Sample& face : strangers.seenSince(-INFINITY)) {
        if (likeness(face).margin < nearMiss)
            continue;
        std::vector<StoredVisit> theirs = visits.ofStranger(face.id);
        for (const StoredVisit& visit : theirs)
            pictures.collect(visit.id, before.pictures);
        if (likeness(face).margin >= 0)
            visits.removeOfStranger(face.id);
        strangers.remove(face.id);
        before.strangers.push_back({std::move(face), std::move(theirs)});
    }
    for (RuledOut& correction : corrections.withoutSampleExceptOf(before.person)) {
        if (likeness(correction.face).isCertain) {
            corrections.remove(correction.face.id);
            before.corrections.push_back(std::move(correction));
        }
    }
}

GalleryChange Gallery::erase(PersonId person, bool keepsDescriptors) {
    return changePerson(person, [&](GalleryChange& before) {
        erasures.add(person, keepsDescriptors);
        for (const StoredVisit& visit : before.visits)
            pictures.collect(visit.id, before.pictures);
        eraseLookalikes(before);
        people.remove(person);
        requestRewrite(file_);
    });
}

GalleryChange Gallery::remove(PersonId person) {
    GalleryChange before = erase(person, false);
    file_.rewrite();
    return before;
}

GalleryChange Gallery::removeSample(PersonId person, std::int64_t sample) {
    GalleryChange before;
    file_.writing([&] {
        const auto isIt = [=](const Sample& one) { return one.id == sample; };
        before = std::ranges::all_of(people.samplesOf(person, false), isIt)
                     ? erase(person, false)
                     : changePerson(person, [&](GalleryChange& /*before*/) { people.removeSample(person, sample); });
        requestRewrite(file_);
    });
    file_.rewrite();
    return before;
}

void Gallery::erasing(const std::function<void()>& work) {
    file_.changing([&] {
        work();
        requestRewrite(file_);
    });
    file_.rewrite();
}

int Gallery::forgetCorrections() {
    int count = 0;
    erasing([&] { count = corrections.removeWithoutSample(); });
    return count;
}

void Gallery::setVisitDays(int days) {
    erasing([&] {
        file_.run("UPDATE settings SET value = ? WHERE key = 'visit_days'", std::int64_t{days});
        if (days == 0)
            file_.run("DELETE FROM settings WHERE key IN ('stranger_days', 'visit_pictures')");
        visits.store({});
        visits.removeUnusedCameras();
    });
}

void Gallery::setKeepsPictures(bool keeps) {
    erasing([&] {
        if (keeps && visits.days() == 0)
            throw Error("Pictures are kept only with their visits. Keep those first.");
        pictures.setKept(keeps);
    });
}

void Gallery::setStrangerDays(int days) {
    erasing([&] {
        if (days > visits.days())
            throw Error("Strangers' faces can't be kept for longer than visits. Keep those for longer first.");
        file_.run("INSERT OR REPLACE INTO settings VALUES ('stranger_days', ?)", std::int64_t{days});
        visits.store({});
    });
}

} // namespace mien
