#include "vision/base/error.h"
#include "vision/gallery/gallery.h"
#include "vision/gallery/names.h"
#include "vision/recognition/recognition_models.h"

namespace mien {

std::vector<RuledOut> Gallery::correctionsWhere(const char* condition, std::int64_t value) const {
    const std::string rows = "FROM corrections WHERE " + std::string(condition) + " ORDER BY id";
    Database::Statement owner = database_.query("SELECT person, sample FROM corrections WHERE id = ?");
    std::vector<RuledOut> found;
    for (Sample& face :
         samplesFrom(database_.query(("SELECT id, model, numbers, NULL, '', 0, NULL " + rows).c_str(), value))) {
        owner.with(face.id).next();
        found.push_back({owner.integer(0), std::move(face), owner.integerOrNull(1)});
    }
    return found;
}

void Gallery::insertCorrection(const RuledOut& correction) {
    for (const Descriptor& descriptor : correction.face.descriptors)
        database_.run("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?)", correction.face.id,
                      correction.person, std::string(descriptor.model().id), bytesOf(descriptor.values()),
                      correction.sample);
}

std::multimap<std::int64_t, Reassignment> Gallery::reassignments() const {
    std::multimap<std::int64_t, Reassignment> all;
    for (auto row = database_.query("SELECT visit, taken_from, given_to FROM reassignments ORDER BY id"); row.next();)
        all.insert({row.integer(0), {row.integerOrNull(1), row.integerOrNull(2)}});
    return all;
}

Gallery::Undo Gallery::correct(const Correction& correction) {
    constexpr std::int64_t reassignmentsRemembered = 10'000;
    const std::string name = correction.name.empty() ? "" : normalisedName(correction.name);
    Undo undo;
    Undo::Corrected added{correction.wrong, {}, {}};
    undo.revision = changing([&] {
        const Revision own = revision();
        if (correction.wrong && !isEnrolled(*correction.wrong))
            throw Error("That person is no longer in the gallery.");
        if (!name.empty()) {
            const std::int64_t lastSample = database_.integer("SELECT max(id) FROM samples").value_or(0);
            add(std::array{Enrolment{name, correction.faces}});
            undo.samplesOwner = undo.person = personNamed(name).id;
            for (auto row = database_.query("SELECT id FROM samples WHERE id > ?", lastSample); row.next();)
                added.samples.push_back(row.integer(0));
        }
        if (correction.wrong && correction.wrong == undo.samplesOwner)
            throw Error("Mien takes this face for %1 already.", {name});
        // A face that the right person had already can't be tied to its sample, which does nearly as well alone.
        const bool rulesOut = correction.wrong && (name.empty() || added.samples.size() == correction.faces.size());
        for (std::size_t i = 0; rulesOut && i < correction.faces.size(); ++i) {
            Sample face = correction.faces[i];
            added.corrections.push_back(face.id = randomId());
            insertCorrection(
                {correction.wrong.value_or(0), face, name.empty() ? std::nullopt : std::optional(added.samples[i])});
        }
        for (const Sample& kept : correction.stranger ? strangers() : std::vector<Sample>())
            if (kept.id == correction.stranger)
                added.stranger = kept;

        std::set<std::int64_t> visits(correction.visits.begin(), correction.visits.end());
        for (auto row = database_.query("SELECT id FROM visits WHERE stranger = ?", correction.stranger); row.next();)
            visits.insert(added.strangersVisits.emplace_back(row.integer(0)));
        for (const std::int64_t visit : visits) {
            database_.run("INSERT INTO reassignments VALUES (NULL, ?, ?, ?, ?)", own, visit, correction.wrong,
                          undo.samplesOwner);
            database_.run("UPDATE visits SET person = ? WHERE id = ? AND person IS ?", undo.samplesOwner, visit,
                          correction.wrong);
        }
        database_.run("DELETE FROM reassignments WHERE id <= (SELECT max(id) FROM reassignments) - ?",
                      reassignmentsRemembered);
        database_.run("DELETE FROM strangers WHERE id = ?", correction.stranger);
    });
    undo.corrected = added;
    return undo;
}

void Gallery::takeBack(const Undo& change, const Undo::Corrected& corrected) {
    const std::string own = "id IN (SELECT visit FROM reassignments WHERE revision = ?1) AND person IS ?2";
    if (corrected.wrong && !isEnrolled(*corrected.wrong))
        throw Error("That person is no longer in the gallery.");
    database_.run(("UPDATE visits SET person = ?3 WHERE " + own).c_str(), change.revision, change.samplesOwner,
                  corrected.wrong);
    database_.run("DELETE FROM reassignments WHERE revision = ?", change.revision);
    oweRewrite(database_);
    for (const std::int64_t id : corrected.corrections)
        database_.run("DELETE FROM corrections WHERE id = ?", id);
    for (const std::int64_t id : corrected.samples)
        database_.run("DELETE FROM samples WHERE id = ? AND person = ?", id, change.person);
    if (corrected.stranger) {
        storeStranger(*corrected.stranger);
        for (const std::int64_t visit : corrected.strangersVisits)
            database_.run(
                "UPDATE visits SET stranger = (SELECT id FROM strangers WHERE id = ?) WHERE id = ? AND person IS NULL",
                corrected.stranger->id, visit);
    }
    if (!change.samplesOwner || database_.integer("SELECT id FROM samples WHERE person = ?", change.person))
        return;
    // They were never enrolled, then, so their visits since are a stranger's.
    database_.run("INSERT INTO reassignments VALUES (NULL, ?, ?, ?, NULL)", revision(), Reassignment::everyVisit,
                  change.person);
    database_.run("UPDATE visits SET person = NULL WHERE person = ?", change.person);
    database_.run("DELETE FROM people WHERE id = ?", change.person);
}

int Gallery::forgetCorrections() {
    std::int64_t count = 0;
    changing([&] {
        count = database_.integer("SELECT count(DISTINCT id) FROM corrections WHERE sample IS NULL").value_or(0);
        database_.run("DELETE FROM corrections WHERE sample IS NULL");
        oweRewrite(database_);
    });
    rewrite();
    return static_cast<int>(count);
}

} // namespace mien
