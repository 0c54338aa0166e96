#include "vision/base/error.h"
#include "vision/gallery/gallery.h"
#include "vision/gallery/names.h"
#include "vision/recognition/recognition_models.h"

#include <ctime>

namespace mien {

Revision Gallery::changing(const std::function<void()>& work) {
    constexpr std::int64_t changesRemembered = 1000;
    const Revision revision = randomId();
    database_.writing([&] {
        database_.run("INSERT INTO changes (revision) VALUES (?)", revision);
        database_.run("DELETE FROM changes WHERE id <= ? AND merged IS NULL",
                      database_.lastRowId() - changesRemembered);
        work();
    });
    return revision;
}

Gallery::Undo Gallery::changingPerson(PersonId person, const std::function<void(Undo&)>& work) {
    Undo before;
    before.revision = changing([&] {
        if (auto row = database_.query("SELECT name FROM people WHERE id = ?", person); row.next())
            before = {person, {row.text(0), samplesOf(person)}, visitsWhere("person", person)};
        else
            throw Error("That person is no longer in the gallery.");
        before.corrections =
            correctionsWhere("person = ?1 OR sample IN (SELECT id FROM samples WHERE person = ?1)", person);
        work(before);
        if (isEnrolled(person))
            before.samplesOwner = person;
    });
    return before;
}

bool Gallery::isEnrolled(PersonId person) const {
    return database_.integer("SELECT id FROM people WHERE id = ?", person).has_value();
}

void Gallery::requireUnused(const std::string& name, PersonId exceptBy) const {
    if (database_.integer("SELECT id FROM people WHERE name = ? AND id != ?", name, exceptBy))
        throw Error("Someone is already called \"%1\". If they are the same person, merge the two.", {name});
}

void Gallery::insertSample(PersonId person, const Sample& sample, std::optional<std::int64_t> id) {
    const std::int64_t enrolled = sample.enrolled != 0 ? sample.enrolled : std::time(nullptr);
    database_.run("INSERT INTO samples VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET person = excluded.person", id,
                  person, enrolled, sample.origin);
    const std::int64_t row = id.value_or(database_.lastRowId());
    insertDescriptors(row, sample.descriptors);
    const Bytes points = sample.points ? bytesOf(*sample.points) : Bytes(); // which is bound as null
    if (!sample.crop.empty())
        database_.run("INSERT OR REPLACE INTO crops VALUES (?, ?, ?)", row, Bytes(sample.crop), points);
}

void Gallery::insertDescriptors(std::int64_t sample, const Descriptors& descriptors) {
    for (const Descriptor& descriptor : descriptors) {
        if (!descriptor.isPlausible())
            throw Error("A descriptor has impossible values.");
        database_.run("INSERT OR IGNORE INTO descriptors VALUES (?, ?, ?)", sample, std::string(descriptor.model().id),
                      bytesOf(descriptor.values()));
    }
}

void Gallery::addDescriptors(std::span<const OwnedSample> samples) {
    changing([&] {
        for (const auto& [person, sample] : samples)
            if (database_.integer("SELECT id FROM samples WHERE id = ? AND person = ?", sample.id, person))
                insertDescriptors(sample.id, sample.descriptors);
    });
}

Gallery::Added Gallery::add(std::span<const Enrolment> enrolments) {
    Added added;
    changing([&] {
        for (const Enrolment& enrolment : enrolments) {
            const std::string name = normalisedName(enrolment.name);
            std::optional<PersonId> person = database_.integer("SELECT id FROM people WHERE name = ?", name);
            std::set<std::vector<float>> present;
            if (person) {
                for (const Sample& sample : samplesOf(*person, false))
                    present.insert(primaryOf(sample.descriptors).values());
            } else if (!enrolment.samples.empty()) {
                person = randomId();
                database_.run("INSERT INTO people VALUES (?, ?)", person, name);
                ++added.people;
            }
            for (const Sample& sample : enrolment.samples) {
                const bool isNew = present.insert(primaryOf(sample.descriptors).values()).second;
                ++(isNew ? added.samples : added.repeats);
                if (isNew)
                    insertSample(person.value(), sample, std::nullopt);
            }
        }
    });
    return added;
}

Gallery::Undo Gallery::rename(PersonId person, const std::string& name) {
    const std::string wanted = normalisedName(name);
    return changingPerson(person, [&](Undo& before) {
        before.isRenaming = true;
        requireUnused(wanted, person);
        database_.run("UPDATE people SET name = ? WHERE id = ?", wanted, person);
    });
}

Gallery::Undo Gallery::merge(PersonId person, PersonId into) {
    if (person == into)
        throw Error("A person can't be merged with themselves.");
    Undo before = changingPerson(person, [&](Undo& /*before*/) {
        if (!isEnrolled(into))
            throw Error("That person is no longer in the gallery.");
        database_.run(
            "WITH own AS NOT MATERIALIZED (SELECT * FROM samples JOIN descriptors ON sample = id WHERE model = ?3) "
            "UPDATE samples SET person = ?1 WHERE id IN (SELECT id FROM own WHERE person = ?2 AND "
            "numbers NOT IN (SELECT numbers FROM own WHERE person = ?1))",
            into, person, std::string(primaryModel.id));
        database_.run("UPDATE changes SET merged = ?, merged_into = ? WHERE revision = ?", person, into, revision());
        database_.run("UPDATE visits SET person = ? WHERE person = ?", into, person);
        database_.run("UPDATE corrections SET person = ? WHERE person = ?", into, person);
        database_.run("DELETE FROM people WHERE id = ?", person);
    });
    before.samplesOwner = into;
    return before;
}

void Gallery::restoreVisit(const StoredVisit& visit) {
    if (database_.integer("SELECT id FROM visits WHERE id = ?", visit.id))
        database_.run("UPDATE visits SET person = ? WHERE id = ?", visit.person, visit.id);
    else if (visitDays() > 0)
        insertVisit(visit);
}

void Gallery::restore(const Undo& change) {
    requireUnused(change.enrolment.name, change.person);
    database_.run("INSERT INTO people VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name", change.person,
                  change.enrolment.name);
    if (change.isRenaming)
        return;
    database_.run("UPDATE changes SET merged = NULL, merged_into = NULL WHERE revision = ?", change.revision);
    database_.run("DELETE FROM erasures WHERE person = ?", change.person);
    for (const Sample& sample : change.enrolment.samples)
        insertSample(change.person, sample, sample.id);
    for (const RuledOut& correction : change.corrections) {
        // Only a removal took those without a sample. If they are gone after another change, they were erased since.
        const bool mayReturn =
            correction.sample ? database_.integer("SELECT id FROM samples WHERE id = ?", correction.sample).has_value()
                              : !change.samplesOwner ||
                                    database_.integer("SELECT id FROM corrections WHERE id = ?", correction.face.id);
        if (mayReturn && isEnrolled(correction.person))
            insertCorrection(correction);
    }
    for (const StoredVisit& visit : change.visits)
        restoreVisit(visit);
    for (const auto& [face, visits] : change.strangers) {
        storeStranger(face);
        for (const StoredVisit& visit : visitDays() > 0 ? visits : std::vector<StoredVisit>())
            if (!database_.integer("SELECT person FROM visits WHERE id = ?", visit.id))
                insertVisit(visit);
    }
}

bool Gallery::undo(const Undo& change) {
    bool isPossible = false;
    database_.writing([&] {
        isPossible =
            hasRevision(database_, change.revision) && (!change.samplesOwner || isEnrolled(*change.samplesOwner));
        if (isPossible)
            changing([&] { change.corrected ? takeBack(change, *change.corrected) : restore(change); });
    });
    if (isPossible && change.corrected)
        rewrite();
    return isPossible;
}

} // namespace mien
