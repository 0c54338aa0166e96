#include "vision/gallery/gallery.h"

#include "vision/error.h"
#include "vision/gallery/names.h"

#include <opencv2/imgcodecs.hpp>

#include <cstring>
#include <ctime>
#include <set>

namespace mien {
namespace {

Descriptor descriptorFrom(Bytes bytes, const Database& database) {
    Descriptor descriptor;
    if (bytes.size() != sizeof descriptor)
        database.failAsDamaged("a descriptor has the wrong length");
    std::memcpy(descriptor.data(), bytes.data(), sizeof descriptor);
    if (!isPlausible(descriptor))
        database.failAsDamaged("a descriptor has impossible values");
    return descriptor;
}

const char* const countedPeople =
    "SELECT id, name, (SELECT count(*) FROM samples WHERE person = people.id) FROM people ";

Person personFrom(const Database::Statement& row) {
    return {row.integer(0), row.text(1), static_cast<int>(row.integer(2))};
}

} // namespace

std::int64_t Gallery::revision() const {
    return database_.integer("SELECT value FROM settings WHERE key = 'revision'").value_or(0);
}

std::vector<Person> Gallery::people() const {
    std::vector<Person> people;
    for (auto row = database_.query((countedPeople + std::string("ORDER BY name")).c_str()); row.next();)
        people.push_back(personFrom(row));
    return people;
}

Person Gallery::personNamed(const std::string& name) const {
    auto row = database_.query((countedPeople + std::string("WHERE name = ?")).c_str(), normalisedName(name));
    if (!row.next())
        throw Error("Nobody called \"%1\" is enrolled in %2.", {name, file()});
    return personFrom(row);
}

std::vector<Sample> Gallery::samplesOf(std::int64_t person, bool withCrops) const {
    auto row = database_.query("SELECT descriptor, iif(?, (SELECT jpeg FROM crops WHERE sample = id), NULL), origin, "
                               "enrolled, id FROM samples WHERE person = ? ORDER BY id",
                               std::int64_t{withCrops}, person);
    std::vector<Sample> samples;
    while (row.next()) {
        const Bytes crop = row.blob(1);
        samples.push_back({descriptorFrom(row.blob(0), database_),
                           {crop.begin(), crop.end()},
                           row.text(2),
                           row.integer(3),
                           row.integer(4)});
    }
    return samples;
}

std::vector<unsigned char> Gallery::portraitOf(std::int64_t person) const {
    auto row =
        database_.query("SELECT jpeg FROM samples JOIN crops ON sample = id WHERE person = ? ORDER BY id", person);
    const Bytes crop = row.next() ? row.blob(0) : Bytes();
    return {crop.begin(), crop.end()};
}

std::vector<Enrolment> Gallery::everyone(bool withCrops) const {
    std::vector<Enrolment> all;
    database_.reading([&] {
        for (const Person& person : people())
            all.push_back({person.name, samplesOf(person.id, withCrops)});
    });
    return all;
}

std::shared_ptr<const Matcher> Gallery::matcher() const {
    std::vector<Matcher::Member> members;
    std::vector<Descriptor> descriptors;
    database_.reading([&] {
        descriptors.reserve(database_.integer("SELECT count(*) FROM samples").value_or(0));
        for (auto row = database_.query("SELECT person, name, descriptor FROM samples JOIN people ON people.id = "
                                        "person ORDER BY person, samples.id");
             row.next();) {
            if (members.empty() || members.back().id != row.integer(0))
                members.push_back({row.integer(0), row.text(1), descriptors.size(), 0});
            ++members.back().count;
            descriptors.push_back(descriptorFrom(row.blob(2), database_));
        }
    });
    return std::make_shared<const Matcher>(std::move(members), std::move(descriptors));
}

void Gallery::check() const {
    database_.reading([&] {
        if (auto row = database_.query("PRAGMA integrity_check(1)"); row.next() && row.text(0) != "ok")
            database_.failAsDamaged(row.text(0));
        if (database_.query("PRAGMA foreign_key_check").next())
            database_.failAsDamaged("a row belongs to nobody");
        for (const Person& person : people())
            for (const Sample& sample : samplesOf(person.id))
                if (!sample.crop.empty() && cv::imdecode(sample.crop, cv::IMREAD_GRAYSCALE).empty())
                    database_.failAsDamaged("a crop of " + person.name + " can't be decoded");
    });
}

void Gallery::changing(const std::function<void()>& work) {
    database_.writing([&] {
        work();
        database_.run("UPDATE settings SET value = value + 1 WHERE key = 'revision'");
    });
}

Gallery::Undo Gallery::changingPerson(std::int64_t person, const std::function<void()>& work) {
    Undo before;
    changing([&] {
        if (auto row = database_.query("SELECT name FROM people WHERE id = ?", person); row.next())
            before = {person, {row.text(0), samplesOf(person)}, visitsOf(person)};
        else
            throw Error("That person is no longer in the gallery.");
        work();
        if (isEnrolled(person))
            before.heir = person;
    });
    return before;
}

bool Gallery::isEnrolled(std::int64_t person) const {
    return database_.integer("SELECT id FROM people WHERE id = ?", person).has_value();
}

void Gallery::requireUnused(const std::string& name, std::int64_t exceptBy) const {
    if (database_.integer("SELECT id FROM people WHERE name = ? AND id != ?", name, exceptBy))
        throw Error("Someone is already called \"%1\". If they are the same person, merge the two.", {name});
}

void Gallery::insertSample(std::int64_t person, const Sample& sample, std::optional<std::int64_t> id) {
    if (!isPlausible(sample.descriptor))
        throw Error("A descriptor has impossible values.");
    const Bytes descriptor(reinterpret_cast<const unsigned char*>(sample.descriptor.data()), sizeof(Descriptor));
    const std::int64_t enrolled = sample.enrolled != 0 ? sample.enrolled : std::time(nullptr);
    database_.run("INSERT INTO samples VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET person = excluded.person",
                  id, person, descriptor, enrolled, sample.origin);
    if (!sample.crop.empty())
        database_.run("INSERT OR REPLACE INTO crops VALUES (?, ?)", id.value_or(database_.lastRowId()),
                      Bytes(sample.crop));
}

Gallery::Added Gallery::add(std::span<const Enrolment> enrolments) {
    Added added;
    changing([&] {
        for (const Enrolment& enrolment : enrolments) {
            const std::string name = normalisedName(enrolment.name);
            std::optional<std::int64_t> person = database_.integer("SELECT id FROM people WHERE name = ?", name);
            std::set<Descriptor> present;
            if (person) {
                for (const Sample& sample : samplesOf(*person, false))
                    present.insert(sample.descriptor);
            } else if (!enrolment.samples.empty()) {
                database_.run("INSERT INTO people (name) VALUES (?)", name);
                person = database_.lastRowId();
                ++added.people;
            }
            for (const Sample& sample : enrolment.samples) {
                const bool isNew = present.insert(sample.descriptor).second;
                ++(isNew ? added.samples : added.repeats);
                if (isNew)
                    insertSample(person.value(), sample, std::nullopt);
            }
        }
    });
    return added;
}

Gallery::Undo Gallery::rename(std::int64_t person, const std::string& name) {
    const std::string wanted = normalisedName(name);
    return changingPerson(person, [&] {
        requireUnused(wanted, person);
        database_.run("UPDATE people SET name = ? WHERE id = ?", wanted, person);
    });
}

Gallery::Undo Gallery::merge(std::int64_t person, std::int64_t into) {
    if (person == into)
        throw Error("A person can't be merged with themselves.");
    Undo before = changingPerson(person, [&] {
        if (!isEnrolled(into))
            throw Error("That person is no longer in the gallery.");
        database_.run("UPDATE samples SET person = ?1 WHERE person = ?2 AND descriptor NOT IN "
                      "(SELECT descriptor FROM samples WHERE person = ?1)",
                      into, person);
        database_.run("UPDATE visits SET person = ? WHERE person = ?", into, person);
        database_.run("DELETE FROM people WHERE id = ?", person);
    });
    before.heir = into;
    return before;
}

Gallery::Undo Gallery::remove(std::int64_t person) {
    Undo before = changingPerson(person, [&] { database_.run("DELETE FROM people WHERE id = ?", person); });
    compact();
    return before;
}

Gallery::Undo Gallery::removeSample(std::int64_t sample) {
    const std::int64_t person = database_.integer("SELECT person FROM samples WHERE id = ?", sample).value_or(0);
    Undo before = changingPerson(person, [&] {
        database_.run("DELETE FROM samples WHERE id = ?", sample);
        database_.run("DELETE FROM people WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM samples WHERE person = ?1)",
                      person);
    });
    compact();
    return before;
}

bool Gallery::undo(const Undo& change) {
    bool isPossible = false;
    changing([&] {
        isPossible = !change.heir || isEnrolled(*change.heir);
        if (!isPossible)
            return;
        requireUnused(change.enrolment.name, change.person);
        database_.run("INSERT INTO people VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name",
                      change.person, change.enrolment.name);
        for (const Sample& sample : change.enrolment.samples)
            insertSample(change.person, sample, sample.id);
        for (const StoredVisit& visit : visitDays() > 0 ? change.visits : std::vector<StoredVisit>())
            database_.run(
                "INSERT INTO visits VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET person = excluded.person",
                visit.id, change.person, visit.arrived, visit.left);
    });
    return isPossible;
}

/// Deleting zeroes a row, but not the stale copies of it that splitting pages left in their unused parts.
void Gallery::compact() {
    try {
        database_.execute("VACUUM");
    } catch (const Error& error) {
        throw Error("The removal is done, but traces of it may remain in the file until the next one: %1",
                    {error.what()});
    }
}

} // namespace mien
