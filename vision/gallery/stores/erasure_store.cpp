#include "vision/gallery/stores/erasure_store.h"

namespace mien {

void ErasureStore::finish(PersonId person) {
    file_.writing([&] {
        file_.run("DELETE FROM erasing WHERE person = ?", person);
        requestRewrite(file_);
    });
}

void ErasureStore::addUnfinishedTo(Roster& roster) const {
    const auto facesOf = [this](PersonId person, bool areCorrections) {
        return file_.samplesFrom(file_.query("SELECT face, model, numbers, NULL, '', 0, NULL FROM erasing "
                                             "WHERE person = ? AND is_correction = ? ORDER BY face",
                                             person, std::int64_t{areCorrections}));
    };
    for (const PersonId person : unfinished()) {
        roster.addPerson(person, {});
        for (const Sample& sample : facesOf(person, false))
            roster.addSample(person, sample.descriptors);
        for (const Sample& face : facesOf(person, true))
            roster.addCorrection(person, face.descriptors);
    }
}

std::set<PersonId> ErasureStore::all() const {
    const std::vector<PersonId> people = file_.integers("SELECT person FROM erasures");
    return {people.begin(), people.end()};
}

void ErasureStore::add(PersonId person, bool keepsDescriptors) {
    file_.run("INSERT OR REPLACE INTO erasures SELECT ?, total(seq) FROM sqlite_sequence WHERE name = 'samples'",
              person);
    if (keepsDescriptors)
        file_.run("INSERT INTO erasing SELECT person, 0, id, model, numbers FROM samples JOIN descriptors ON "
                  "sample = id WHERE person = ?1 UNION ALL "
                  "SELECT person, 1, id, model, numbers FROM corrections WHERE person = ?1",
                  person);
}

} // namespace mien
