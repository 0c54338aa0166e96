#include "vision/gallery/gallery.h"

#include "vision/base/error.h"
#include "vision/gallery/names.h"
#include "vision/media/opencv_io.h"
#include "vision/recognition/recognition_models.h"

#include <opencv2/imgcodecs.hpp>

#include <cstring>

namespace mien {
namespace {

/// Reads the descriptors of one sample from rows of (sample, model, numbers), and steps past them. Returns whether
/// another sample follows. Those of a model that this Mien lacks are passed over.
bool readDescriptors(Database::Statement& row, const Database& database, Descriptors& descriptors) {
    descriptors.clear();
    bool hasRow = true;
    for (const std::int64_t sample = row.integer(0); hasRow && row.integer(0) == sample; hasRow = row.next()) {
        const auto model = std::ranges::find(recognitionModels, row.text(1), &RecognitionModel::id);
        if (model == recognitionModels.end())
            continue;
        std::vector<float> values((*model)->size);
        const Bytes bytes = row.blob(2);
        if (bytes.size() != values.size() * sizeof(float))
            database.failAsDamaged("a descriptor has the wrong length");
        std::memcpy(values.data(), bytes.data(), bytes.size());
        if (!descriptors.emplace_back(**model, std::move(values)).isPlausible())
            database.failAsDamaged("a descriptor has impossible values");
    }
    if (!findDescriptor(descriptors, primaryModel))
        database.failAsDamaged("a sample has no descriptor");
    return hasRow;
}

const std::string lacksDescriptors =
    "(SELECT count(*) FROM descriptors WHERE sample = id) < ?1 AND EXISTS (SELECT 1 FROM crops WHERE sample = id)";

const char* const countedPeople =
    "SELECT id, name, (SELECT count(*) FROM samples WHERE person = people.id) FROM people ";

Person personFrom(const Database::Statement& row) {
    return {row.integer(0), row.text(1), static_cast<int>(row.integer(2))};
}

} // namespace

Revision Gallery::revision() const {
    Revision latest = 0;
    database_.reading([&] { latest = database_.integer("SELECT revision FROM changes ORDER BY id DESC").value_or(0); });
    return latest;
}

std::map<PersonId, PersonId> Gallery::merges() const {
    std::map<PersonId, PersonId> merges;
    for (auto row = database_.query("SELECT merged, merged_into FROM changes WHERE merged NOT NULL"); row.next();)
        merges[row.integer(0)] = row.integer(1);
    return merges;
}

std::vector<Person> Gallery::people() const {
    std::vector<Person> people;
    for (auto row = database_.query((countedPeople + std::string("ORDER BY name")).c_str()); row.next();)
        people.push_back(personFrom(row));
    return people;
}

std::vector<Person> Gallery::enrolledSinceErasureOf(PersonId person) const {
    const std::string sql = countedPeople + std::string("WHERE id = ?1 OR (SELECT min(id) FROM samples WHERE person = "
                                                        "people.id) > (SELECT total(last_sample) FROM erasures WHERE "
                                                        "person = ?1) ORDER BY id");
    std::vector<Person> people;
    for (auto row = database_.query(sql.c_str(), person); row.next();)
        people.push_back(personFrom(row));
    return people;
}

Person Gallery::personNamed(const std::string& name) const {
    auto row = database_.query((countedPeople + std::string("WHERE name = ?")).c_str(), normalisedName(name));
    if (!row.next())
        throw Error("Nobody called \"%1\" is enrolled in %2.", {name, file()});
    return personFrom(row);
}

std::vector<Sample> Gallery::samplesOf(PersonId person, bool withCrops) const {
    return samplesWhere("person", person, withCrops);
}

std::vector<Sample> Gallery::samplesWhere(const char* column, std::int64_t value, bool withCrops) const {
    const std::string sql =
        "SELECT id, model, numbers, iif(?1, (SELECT jpeg FROM crops WHERE sample = id), NULL), origin, "
        "enrolled, iif(?1, (SELECT points FROM crops WHERE sample = id), NULL) "
        "FROM samples LEFT JOIN descriptors ON sample = id WHERE " +
        std::string(column) + " = ?2 ORDER BY id";
    return samplesFrom(database_.query(sql.c_str(), std::int64_t{withCrops}, value));
}

/// From rows of (id, model, numbers, jpeg, origin, enrolled, points), in the order of the ids.
std::vector<Sample> Gallery::samplesFrom(Database::Statement row) const {
    std::vector<Sample> samples;
    for (bool hasRow = row.next(); hasRow; hasRow = readDescriptors(row, database_, samples.back().descriptors)) {
        const Bytes crop = row.blob(3);
        samples.push_back({{}, {crop.begin(), crop.end()}, row.text(4), row.integer(5), row.integer(0)});
        if (row.isNull(6))
            continue;
        if (row.blob(6).size() != sizeof(Landmarks))
            database_.failAsDamaged("a crop's points have the wrong length");
        Landmarks& points = samples.back().points.emplace();
        std::memcpy(static_cast<void*>(points.data()), row.blob(6).data(), sizeof points);
        if (!cv::checkRange(points, true, nullptr, -1e4, 1e4))
            database_.failAsDamaged("a crop's points have impossible values");
    }
    return samples;
}

int Gallery::countSamplesLackingDescriptors() const {
    const std::string sql = "SELECT count(*) FROM samples WHERE " + lacksDescriptors;
    return static_cast<int>(database_.integer(sql.c_str(), std::int64_t{recognitionModels.size()}).value_or(0));
}

std::vector<OwnedSample> Gallery::samplesLackingDescriptors(std::int64_t after, int count) const {
    const std::string sql =
        "SELECT person, id FROM samples WHERE " + lacksDescriptors + " AND id > ?2 ORDER BY id LIMIT ?3";
    std::vector<OwnedSample> samples;
    for (auto row = database_.query(sql.c_str(), std::int64_t{recognitionModels.size()}, after, std::int64_t{count});
         row.next();)
        samples.push_back({row.integer(0), samplesWhere("id", row.integer(1), true).at(0)});
    return samples;
}

std::vector<unsigned char> Gallery::portraitOf(PersonId person) const {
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

Roster Gallery::roster() const {
    Roster roster;
    database_.reading([&] {
        for (auto row = database_.query("SELECT id, name FROM people"); row.next();)
            roster.addPerson(row.integer(0), row.text(1));
        // CROSS JOIN keeps this order of the loops, in which both large tables are read from start to end.
        auto row = database_.query("SELECT samples.id, model, numbers, person FROM samples CROSS JOIN people "
                                   "ON people.id = person LEFT JOIN descriptors ON sample = samples.id ORDER BY 1");
        Descriptors descriptors;
        for (bool hasRow = row.next(); hasRow;) {
            const PersonId person = row.integer(3);
            hasRow = readDescriptors(row, database_, descriptors);
            roster.addSample(person, descriptors);
        }
        for (auto owner = database_.query("SELECT DISTINCT person FROM corrections JOIN people ON people.id = person");
             owner.next();)
            for (const RuledOut& correction : correctionsWhere("person = ?1", owner.integer(0)))
                roster.addCorrection(correction.person, correction.face.descriptors);
    });
    return roster;
}

void Gallery::check() const {
    database_.reading([&] {
        if (auto row = database_.query("PRAGMA integrity_check(1)"); row.next() && row.text(0) != "ok")
            database_.failAsDamaged(row.text(0));
        if (database_.query("PRAGMA foreign_key_check").next())
            database_.failAsDamaged("a row belongs to nobody");
        for (const Person& person : people())
            for (const Sample& sample : samplesOf(person.id))
                if (!sample.crop.empty() && openCvIo().decode(sample.crop, cv::IMREAD_GRAYSCALE).empty())
                    database_.failAsDamaged("a crop of " + person.name + " can't be decoded");
    });
}

} // namespace mien
