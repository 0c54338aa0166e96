#include "vision/gallery/stores/correction_store.h"

namespace mien {

std::vector<RuledOut> CorrectionStore::where(const char* condition, std::int64_t value) const {
    const std::string rows = "FROM corrections WHERE " + std::string(condition) + " ORDER BY id";
    Database::Statement owner = file_.query("SELECT person, sample FROM corrections WHERE id = ?");
    std::vector<RuledOut> found;
    for (Sample& face : file_.samplesFrom(file_.query("SELECT id, model, numbers, NULL, '', 0, NULL " + rows, value))) {
        owner.with(face.id).next();
        found.push_back({owner.integer(0), std::move(face), owner.integerOrNull(1)});
    }
    return found;
}

std::multimap<std::int64_t, Reassignment> CorrectionStore::reassignments() const {
    std::multimap<std::int64_t, Reassignment> all;
    for (auto row = file_.query("SELECT visit, taken_from, given_to FROM reassignments ORDER BY id"); row.next();)
        all.insert({row.integer(0), {row.integerOrNull(1), row.integerOrNull(2)}});
    return all;
}

void CorrectionStore::addTo(Roster& roster) const {
    for (const PersonId person :
         file_.integers("SELECT DISTINCT person FROM corrections JOIN people ON people.id = person"))
        for (const RuledOut& correction : where("person = ?1", person))
            roster.addCorrection(correction.person, correction.face.descriptors);
}

void CorrectionStore::put(const RuledOut& correction) {
    file_.runForEach(correction.face.descriptors, "INSERT OR REPLACE INTO corrections VALUES (?3, ?4, ?1, ?2, ?5)",
                     correction.face.id, correction.person, correction.sample);
    // Also moves the rows of models that aren't in use.
    file_.run("UPDATE corrections SET person = ? WHERE id = ?", correction.person, correction.face.id);
}

void CorrectionStore::addDescriptors(const Sample& sample) {
    file_.runForEach(
        sample.descriptors,
        "INSERT OR IGNORE INTO corrections SELECT id, person, ?, ?, sample FROM corrections WHERE sample = ?",
        sample.id);
}

int CorrectionStore::removeWithoutSample() {
    const auto count = file_.integer("SELECT count(DISTINCT id) FROM corrections WHERE sample IS NULL");
    file_.run("DELETE FROM corrections WHERE sample IS NULL");
    return static_cast<int>(count.value_or(0));
}

void CorrectionStore::noteReassignment(Revision revision, std::int64_t visit, const Reassignment& change) {
    constexpr std::int64_t remembered = 10'000;
    file_.run("INSERT INTO reassignments VALUES (NULL, ?, ?, ?, ?)", revision, visit, change.from, change.to);
    file_.run("DELETE FROM reassignments WHERE id <= ?", file_.lastRowId() - remembered);
}

} // namespace mien
