#include "vision/error.h"
#include "vision/gallery/gallery.h"
#include "vision/gallery/names.h"
#include "vision/recognition/recognition_model.h"

#include <ctime>
#include <set>

namespace mien {

Revision Gallery::changing(const std::function<void()>& work) {
    constexpr std::int64_t changesRemembered = 1000;
    const Revision revision = randomId();
    database_.writing([&] {
        database_.run("INSERT INTO changes (revision) VALUES (?)", revision);
        database_.run("DELETE FROM changes WHERE id <= ?", database_.lastRowId() - changesRemembered);
        work();
    });
    return revision;
}

Gallery::Undo Gallery::changingPerson(PersonId person, const std::function<void()>& work) {
    Undo before;
    before.revision = changing([&] {
        if (auto row = database_.query("SELECT name FROM people WHERE id = ?", person); row.next())
            before = {person, {row.text(0), samplesOf(person)}, visitsOf(person), {}, 0, correctionsOf(person, false)};
        else
            throw Error("That person is no longer in the gallery.");
        work();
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
    return changingPerson(person, [&] {
        requireUnused(wanted, person);
        database_.run("UPDATE people SET name = ? WHERE id = ?", wanted, person);
    });
}

Gallery::Undo Gallery::merge(PersonId person, PersonId into) {
    if (person == into)
        throw Error("A person can't be merged with themselves.");
    Undo before = changingPerson(person, [&] {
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

Gallery::Undo Gallery::remove(PersonId person) {
    Undo before = changingPerson(person, [&] { database_.run("DELETE FROM people WHERE id = ?", person); });
    compact();
    return before;
}

Gallery::Undo Gallery::removeSample(PersonId person, std::int64_t sample) {
    Undo before = changingPerson(person, [&] {
        database_.run("DELETE FROM samples WHERE id = ? AND person = ?", sample, person);
        database_.run("DELETE FROM people WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM samples WHERE person = ?1)",
                      person);
    });
    compact();
    return before;
}

bool Gallery::undo(const Undo& change) {
    bool isPossible = false;
    const auto restore = [&] {
        database_.run("UPDATE changes SET merged = NULL, merged_into = NULL WHERE revision = ?", change.revision);
        requireUnused(change.enrolment.name, change.person);
        database_.run("INSERT INTO people VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name",
                      change.person, change.enrolment.name);
        for (const Sample& sample : change.enrolment.samples)
            insertSample(change.person, sample, sample.id);
        for (const Sample& face : change.corrections)
            insertCorrection(change.person, face);
        for (const StoredVisit& visit : visitDays() > 0 ? change.visits : std::vector<StoredVisit>()) {
            if (database_.integer("SELECT id FROM visits WHERE id = ?", visit.id))
                database_.run("UPDATE visits SET person = ? WHERE id = ?", change.person, visit.id);
            else
                insertVisit(visit);
        }
    };
    database_.writing([&] {
        isPossible =
            hasRevision(database_, change.revision) && (!change.samplesOwner || isEnrolled(*change.samplesOwner));
        if (isPossible)
            changing([&] { change.corrected ? takeBack(change, *change.corrected) : restore(); });
    });
    if (isPossible && change.corrected)
        compact();
    return isPossible;
}

/// Deleting zeroes a row, but not the stale copies of it that splitting pages left in their unused parts.
void Gallery::compact() {
    if (const std::optional<std::string> cause = database_.vacuum())
        throw Error("The removal is done, but %1 couldn't be rewritten: %2. Traces may remain in it until the next "
                    "removal.",
                    {file(), *cause});
}

} // namespace mien
