#include "vision/base/error.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// Their face may have been kept before they were enrolled: as a stranger's, or as one that isn't someone else's.
void Gallery::eraseLookalikes(Undo& before) {
    Roster roster;
    roster.addPerson(before.person, {});
    for (const Sample& sample : before.enrolment.samples)
        roster.addSample(before.person, sample.descriptors);
    for (const RuledOut& correction : before.corrections)
        if (correction.person == before.person)
            roster.addCorrection(before.person, correction.face.descriptors);
    const Matcher matcher(std::move(roster));
    const auto likeness = [&](const Sample& face, Strictness strictness) {
        return matcher.compareWith(before.person, face.descriptors, strictness).value();
    };

    // A doubtful match costs a stranger only their picture. What is lost for good needs more.
    for (Sample& face : strangersSeenSince(-INFINITY)) {
        if (likeness(face, Strictness::Lenient).margin < 0)
            continue;
        std::vector<StoredVisit> visits = visitsWhere("stranger", face.id);
        if (likeness(face, Strictness::Strict).margin >= 0)
            database_.run("DELETE FROM visits WHERE stranger = ? AND person IS NULL", face.id);
        database_.run("DELETE FROM strangers WHERE id = ?", face.id);
        before.strangers.push_back({std::move(face), std::move(visits)});
    }
    for (RuledOut& correction : correctionsWhere("sample IS NULL AND person != ?1", before.person)) {
        if (likeness(correction.face, Strictness::Strict).isCertain) {
            database_.run("DELETE FROM corrections WHERE id = ?", correction.face.id);
            before.corrections.push_back(std::move(correction));
        }
    }
}

Gallery::Undo Gallery::erasing(PersonId person, const std::function<void()>& alsoBefore) {
    return changingPerson(person, [&](Undo& before) {
        database_.run(
            "INSERT OR REPLACE INTO erasures SELECT ?, total(seq) FROM sqlite_sequence WHERE name = 'samples'", person);
        alsoBefore();
        eraseLookalikes(before);
        database_.run("DELETE FROM people WHERE id = ?", person);
        oweRewrite(database_);
    });
}

Gallery::Undo Gallery::remove(PersonId person) {
    Undo before = erasing(person, [] {});
    rewrite();
    return before;
}

Gallery::Undo Gallery::removeSample(PersonId person, std::int64_t sample) {
    Undo before;
    database_.writing([&] {
        if (!database_.integer("SELECT id FROM samples WHERE person = ? AND id != ?", person, sample)) {
            before = erasing(person, [] {});
            return;
        }
        before = changingPerson(person, [&](Undo& /*before*/) {
            database_.run("DELETE FROM samples WHERE id = ? AND person = ?", sample, person);
            oweRewrite(database_);
        });
    });
    rewrite();
    return before;
}

Gallery::Undo Gallery::beginErasure(PersonId person) {
    return erasing(person, [&] {
        database_.run("INSERT INTO erasing SELECT person, 0, id, model, numbers FROM samples JOIN descriptors ON "
                      "sample = id WHERE person = ?1 UNION ALL "
                      "SELECT person, 1, id, model, numbers FROM corrections WHERE person = ?1",
                      person);
    });
}

void Gallery::endErasure(PersonId person) {
    database_.writing([&] {
        database_.run("DELETE FROM erasing WHERE person = ?", person);
        oweRewrite(database_);
    });
}

std::vector<PersonId> Gallery::unfinishedErasures() const {
    std::vector<PersonId> people;
    for (auto row = database_.query("SELECT DISTINCT person FROM erasing"); row.next();)
        people.push_back(row.integer(0));
    return people;
}

void Gallery::addUnfinishedErasures(Roster& roster) const {
    const auto facesOf = [this](PersonId person, bool areCorrections) {
        return samplesFrom(database_.query("SELECT face, model, numbers, NULL, '', 0, NULL FROM erasing "
                                           "WHERE person = ? AND is_correction = ? ORDER BY face",
                                           person, std::int64_t{areCorrections}));
    };
    for (const PersonId person : unfinishedErasures()) {
        roster.addPerson(person, {});
        for (const Sample& sample : facesOf(person, false))
            roster.addSample(person, sample.descriptors);
        for (const Sample& face : facesOf(person, true))
            roster.addCorrection(person, face.descriptors);
    }
}

std::set<PersonId> Gallery::erased() const {
    std::set<PersonId> people;
    for (auto row = database_.query("SELECT person FROM erasures"); row.next();)
        people.insert(row.integer(0));
    return people;
}

bool Gallery::owesRewrite() const {
    return database_.integer("SELECT value FROM settings WHERE key = 'owed_rewrite'").has_value();
}

/// Deleting zeroes a row, but not the stale copies of it that splitting pages left in their unused parts.
void Gallery::rewrite() {
    const std::optional<std::int64_t> debt = database_.integer("SELECT value FROM settings WHERE key = 'owed_rewrite'");
    if (!debt)
        return;
    if (const std::optional<std::string> cause = database_.vacuum())
        throw Error("The removal is done, but %1 couldn't be rewritten: %2. Mien does that at its next start.",
                    {file(), *cause});
    // Another program may have erased more meanwhile.
    database_.run("DELETE FROM settings WHERE key = 'owed_rewrite' AND value = ?", debt);
}

} // namespace mien
