#include "vision/gallery/gallery.h"

#include "vision/base/error.h"
#include "vision/gallery/names.h"
#include "vision/media/opencv_io.h"

#include <opencv2/imgcodecs.hpp>

namespace mien {

Roster Gallery::roster() const {
    Roster roster;
    file_.reading([&] {
        people.addTo(roster);
        corrections.addTo(roster);
    });
    return roster;
}

void Gallery::check() const {
    file_.reading([&] {
        if (auto row = file_.query("PRAGMA integrity_check(1)"); row.next() && row.text(0) != "ok")
            file_.failAsDamaged(row.text(0));
        if (file_.query("PRAGMA foreign_key_check").next())
            file_.failAsDamaged("a row belongs to nobody");
        for (const Person& person : people.all())
            for (const Sample& sample : people.samplesOf(person.id))
                if (!sample.crop.empty() && openCvIo().decode(sample.crop, cv::IMREAD_GRAYSCALE).empty())
                    file_.failAsDamaged("a crop of " + person.name + " can't be decoded");
    });
}

Person Gallery::requireEnrolled(PersonId person) const {
    if (const std::optional<Person> found = people.find(person))
        return *found;
    throw Error("That person is no longer in the gallery.");
}

std::vector<std::int64_t> Gallery::addSamples(const Enrolment& enrolment, Added& added) {
    const std::optional<Person> known = people.findNamed(enrolment.name);
    const PersonId person = known ? known->id : randomId();
    if (!known && !enrolment.samples.empty()) {
        people.put(person, normalisedName(enrolment.name));
        ++added.people;
    }
    std::set<std::vector<float>> present;
    for (const Sample& sample : known ? people.samplesOf(person, false) : std::vector<Sample>())
        present.insert(primaryOf(sample.descriptors).values());
    std::vector<std::int64_t> ids;
    for (const Sample& sample : enrolment.samples) {
        const bool isNew = present.insert(primaryOf(sample.descriptors).values()).second;
        ++(isNew ? added.samples : added.repeats);
        if (isNew)
            ids.push_back(people.putSample(person, sample));
    }
    return ids;
}

Gallery::Added Gallery::add(std::span<const Enrolment> enrolments) {
    Added added;
    file_.changing([&] {
        for (const Enrolment& enrolment : enrolments)
            addSamples(enrolment, added);
    });
    return added;
}

void Gallery::addDescriptors(std::span<const OwnedSample> samples) {
    file_.changing([&] {
        for (const auto& [person, sample] : samples) {
            if (!person)
                strangers.addDescriptors(sample);
            else if (people.addDescriptors(*person, sample))
                corrections.addDescriptors(sample);
        }
    });
}

GalleryChange Gallery::changePerson(PersonId person, const std::function<void(GalleryChange&)>& work) {
    GalleryChange before;
    before.revision = file_.changing([&] {
        before = {person, {requireEnrolled(person).name, people.samplesOf(person)}, visits.ofPerson(person)};
        before.corrections = corrections.involving(person);
        before.wasPublished = published().contains(person);
        work(before);
        if (people.find(person))
            before.samplesOwner = person;
    });
    return before;
}

GalleryChange Gallery::rename(PersonId person, const std::string& name) {
    return changePerson(person, [&, wanted = normalisedName(name)](GalleryChange& before) {
        before.isRenaming = true;
        people.put(person, wanted);
    });
}

GalleryChange Gallery::merge(PersonId person, PersonId into) {
    if (person == into)
        throw Error("A person can't be merged with themselves.");
    return changePerson(person, [&](GalleryChange& before) {
        before.samplesOwner = requireEnrolled(into).id;
        people.merge(person, into);
        visits.reassign(Reassignment::everyVisit, {person, into});
        corrections.move(person, into);
        people.remove(person);
    });
}

GalleryChange Gallery::overrule(std::int64_t visit, bool isLive) {
    GalleryChange change;
    change.revision =
        file_.changing([&] { change.overruled.emplace(visit, visits.overrule(file_.revision(), visit, isLive)); });
    return change;
}

std::set<PersonId> Gallery::published() const {
    const std::vector<PersonId> all = file_.integers("SELECT person FROM published");
    return {all.begin(), all.end()};
}

void Gallery::setPublished(PersonId person, bool isPublished) {
    file_.changing([&] {
        file_.run(isPublished ? "INSERT OR IGNORE INTO published VALUES (?)" : "DELETE FROM published WHERE person = ?",
                  requireEnrolled(person).id);
    });
}

GalleryChange Gallery::correct(const Correction& correction) {
    GalleryChange change;
    GalleryChange::Corrected added{correction.wrong, {}, {}};
    change.revision = file_.changing([&] {
        if (correction.wrong)
            requireEnrolled(*correction.wrong);
        if (Added counts; !correction.name.empty()) {
            added.samples = addSamples({correction.name, correction.faces}, counts);
            change.samplesOwner = change.person = people.named(correction.name).id;
        }
        if (correction.wrong && correction.wrong == change.samplesOwner)
            throw Error("Mien takes this face for %1 already.", {normalisedName(correction.name)});
        // A face that the right person had already can't be tied to its sample, which does nearly as well alone.
        const bool isNobodys = correction.name.empty();
        const bool rulesOut = correction.wrong && (isNobodys || added.samples.size() == correction.faces.size());
        for (std::size_t i = 0; rulesOut && i < correction.faces.size(); ++i) {
            Sample face = correction.faces[i];
            added.corrections.push_back(face.id = randomId());
            corrections.put(
                {correction.wrong.value_or(0), face, isNobodys ? std::nullopt : std::optional(added.samples[i])});
        }
        std::set<std::int64_t> meant(correction.visits.begin(), correction.visits.end());
        if (correction.stranger) {
            for (const Sample& kept : strangers.all())
                if (kept.id == correction.stranger)
                    added.stranger = kept;
            added.strangerNumber = strangers.numbers()[*correction.stranger];
            for (const StoredVisit& visit : visits.ofStranger(*correction.stranger))
                meant.insert(added.strangersVisits.emplace_back(visit.id));
        }
        for (const std::int64_t visit : meant)
            pictures.collect(visit, change.pictures);
        if (correction.stranger)
            strangers.remove(*correction.stranger);
        for (const Revision revision = file_.revision(); const std::int64_t visit : meant) {
            corrections.noteReassignment(revision, visit, {correction.wrong, change.samplesOwner});
            visits.reassign(visit, {correction.wrong, change.samplesOwner});
        }
        pictures.restore(change.pictures);
    });
    change.corrected = added;
    return change;
}

} // namespace mien
