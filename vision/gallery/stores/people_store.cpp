#include "vision/gallery/stores/people_store.h"

#include "vision/base/error.h"
#include "vision/gallery/names.h"

#include <ctime>

namespace mien {

/// `value` is the condition's parameter, if it has one.
std::vector<Person> PeopleStore::where(const std::string& condition, const std::string& value) const {
    const std::string sql =
        "SELECT id, name, (SELECT count(*) FROM samples WHERE person = people.id), ?1 FROM people WHERE " + condition;
    std::vector<Person> people;
    for (auto row = file_.query(sql, value); row.next();)
        people.push_back({row.integer(0), row.text(1), static_cast<int>(row.integer(2))});
    return people;
}

std::optional<Person> PeopleStore::find(PersonId person) const {
    const std::vector<Person> found = where("id = ?1", std::to_string(person));
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<Person> PeopleStore::findNamed(const std::string& name) const {
    const std::vector<Person> found = where("name = ?1", normalisedName(name));
    return found.empty() ? std::nullopt : std::optional(found.front());
}

Person PeopleStore::named(const std::string& name) const {
    if (const std::optional<Person> person = findNamed(name))
        return *person;
    throw Error("Nobody called \"%1\" is enrolled in %2.", {name, file_.file()});
}

std::vector<Person> PeopleStore::enrolledSinceErasureOf(PersonId person) const {
    return where("id = ?1 OR (SELECT min(id) FROM samples WHERE person = people.id) > "
                 "(SELECT total(last_sample) FROM erasures WHERE person = ?1) ORDER BY id",
                 std::to_string(person));
}

std::map<PersonId, PersonId> PeopleStore::merges() const {
    std::map<PersonId, PersonId> merges;
    for (auto row = file_.query("SELECT merged, merged_into FROM changes WHERE merged NOT NULL"); row.next();)
        merges[row.integer(0)] = row.integer(1);
    return merges;
}

std::vector<Sample> PeopleStore::samplesWhere(const char* column, std::int64_t value, bool withCrops) const {
    const std::string sql =
        "SELECT id, model, numbers, iif(?1, (SELECT jpeg FROM crops WHERE sample = id), NULL), origin, "
        "enrolled, iif(?1, (SELECT points FROM crops WHERE sample = id), NULL) "
        "FROM samples LEFT JOIN descriptors ON sample = id WHERE " +
        std::string(column) + " = ?2 ORDER BY id";
    return file_.samplesFrom(file_.query(sql, std::int64_t{withCrops}, value));
}

std::vector<unsigned char> PeopleStore::portraitOf(PersonId person) const {
    auto row = file_.query("SELECT jpeg FROM samples JOIN crops ON sample = id WHERE person = ? ORDER BY id", person);
    const Bytes crop = row.next() ? row.blob(0) : Bytes();
    return {crop.begin(), crop.end()};
}

std::vector<Enrolment> PeopleStore::everyone(bool withCrops) const {
    std::vector<Enrolment> enrolments;
    file_.reading([&] {
        for (const Person& person : all())
            enrolments.push_back({person.name, samplesOf(person.id, withCrops)});
    });
    return enrolments;
}

void PeopleStore::addTo(Roster& roster) const {
    for (auto row = file_.query("SELECT id, name FROM people"); row.next();)
        roster.addPerson(row.integer(0), row.text(1));
    // CROSS JOIN keeps this order of the loops, in which both large tables are read from start to end.
    auto row = file_.query("SELECT samples.id, model, numbers, person FROM samples CROSS JOIN people "
                           "ON people.id = person LEFT JOIN descriptors ON sample = samples.id ORDER BY 1");
    Descriptors descriptors;
    for (bool hasRow = row.next(); hasRow;) {
        const PersonId person = row.integer(3);
        hasRow = file_.readDescriptors(row, descriptors);
        roster.addSample(person, descriptors);
    }
}

std::string PeopleStore::incompleteSamples() const {
    return " FROM samples WHERE " + sqlLacksModel("descriptors WHERE sample = id", file_.models()) +
           " AND EXISTS (SELECT 1 FROM crops WHERE sample = id)";
}

std::vector<OwnedSample> PeopleStore::incomplete(std::int64_t after, int count) const {
    const std::string sql = "SELECT person, id" + incompleteSamples() + " AND id > ? ORDER BY id LIMIT ?";
    std::vector<OwnedSample> samples;
    for (auto row = file_.query(sql, after, std::int64_t{count}); row.next();)
        samples.push_back({row.integer(0), samplesWhere("id", row.integer(1), true).at(0)});
    return samples;
}

void PeopleStore::put(PersonId person, const std::string& name) {
    if (file_.integer("SELECT id FROM people WHERE name = ? AND id != ?", name, person))
        throw Error("Someone is already called \"%1\". If they are the same person, merge the two.", {name});
    file_.run("INSERT INTO people VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name", person, name);
}

std::int64_t PeopleStore::putSample(PersonId person, const Sample& sample, std::optional<std::int64_t> id) {
    const std::int64_t enrolled = sample.enrolled != 0 ? sample.enrolled : std::time(nullptr);
    file_.run("INSERT INTO samples VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET person = excluded.person", id,
              person, enrolled, sample.origin);
    const std::int64_t row = id.value_or(file_.lastRowId());
    file_.runForEach(sample.descriptors, "INSERT OR IGNORE INTO descriptors VALUES (?3, ?1, ?2)", row);
    const Bytes points = sample.points ? bytesOf(*sample.points) : Bytes(); // an empty span binds as null
    if (!sample.crop.empty())
        file_.run("INSERT OR REPLACE INTO crops VALUES (?, ?, ?)", row, Bytes(sample.crop), points);
    return row;
}

bool PeopleStore::addDescriptors(PersonId person, const Sample& sample) {
    if (!file_.integer("SELECT id FROM samples WHERE id = ? AND person = ?", sample.id, person))
        return false;
    file_.runForEach(sample.descriptors, "INSERT OR IGNORE INTO descriptors VALUES (?3, ?1, ?2)", sample.id);
    return true;
}

void PeopleStore::merge(PersonId person, PersonId into) {
    file_.run("WITH own AS NOT MATERIALIZED (SELECT * FROM samples JOIN descriptors ON sample = id WHERE model = ?3) "
              "UPDATE samples SET person = ?1 WHERE id IN (SELECT id FROM own WHERE person = ?2 AND "
              "numbers NOT IN (SELECT numbers FROM own WHERE person = ?1))",
              into, person, std::string(primaryModel.id));
    file_.run("UPDATE changes SET merged = ?, merged_into = ? WHERE revision = ?", person, into, file_.revision());
}

} // namespace mien
