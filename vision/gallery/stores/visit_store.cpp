#include "vision/gallery/stores/visit_store.h"

#include "vision/gallery/trusted_clock.h"

namespace mien {
namespace {

const std::string namedVisits = "SELECT visits.id, person, people.name, arrived, departed, cameras.name, "
                                "visits.stranger, 0, blinked, is_live, number FROM visits "
                                "LEFT JOIN people ON people.id = person LEFT JOIN cameras ON cameras.id = camera "
                                "LEFT JOIN verdicts ON visit = visits.id LEFT JOIN stranger_numbers ON "
                                "stranger_numbers.stranger = visits.stranger ";

std::optional<bool> flagFrom(std::optional<std::int64_t> value) {
    return value ? std::optional(*value != 0) : std::nullopt;
}

std::vector<StoredVisit> visitsFrom(Database::Statement row) {
    std::vector<StoredVisit> visits;
    while (row.next())
        visits.push_back({row.integer(0), row.integerOrNull(1), row.text(2), row.real(3), row.real(4), row.text(5),
                          row.integerOrNull(6), row.integer(7) != 0, flagFrom(row.integerOrNull(8)),
                          flagFrom(row.integerOrNull(9)), std::optional<int>(row.integerOrNull(10))});
    std::ranges::sort(visits, {}, [](const StoredVisit& visit) { return std::pair(visit.arrived, visit.id); });
    return visits;
}

TrustedClock clockOf(const Database& database) {
    // Older formats don't record the clock, but the latest visit or outage is nearly as good.
    auto seen = database.query("SELECT coalesce((SELECT value FROM settings WHERE key = 'clock_seen'), "
                               "(SELECT max(departed) FROM visits), (SELECT max(ended) FROM outages), ?)",
                               systemSeconds());
    seen.next();
    TrustedClock clock{seen.real(0)};
    for (auto row = database.query("SELECT landed, seconds, later_days FROM clock_jumps ORDER BY id"); row.next();)
        clock.jumps.push_back({row.real(0), row.real(1), static_cast<int>(row.integer(2))});
    return clock;
}

/// Stores the clock's state if `isNeeded`, and otherwise deletes it. Returns the trusted time.
double noteClock(const Database& database, bool isNeeded) {
    TrustedClock clock = clockOf(database);
    const double trusted = clock.observe(systemSeconds());
    database.execute("DELETE FROM clock_jumps; DELETE FROM settings WHERE key = 'clock_seen'");
    if (isNeeded) {
        database.run("INSERT INTO settings VALUES ('clock_seen', ?)", clock.seen);
        for (const auto& [landed, seconds, laterDays] : clock.jumps)
            database.run("INSERT INTO clock_jumps VALUES (NULL, ?, ?, ?)", landed, seconds, std::int64_t{laterDays});
    }
    return trusted;
}

} // namespace

std::map<PersonId, double> VisitStore::lastSeen() const {
    std::map<PersonId, double> times;
    auto row = file_.query("SELECT person, max(departed) FROM visits WHERE person IS NOT NULL AND departed >= ? "
                           "AND id NOT IN (SELECT visit FROM verdicts WHERE NOT is_live) GROUP BY person",
                           expiryAfter(days()));
    while (row.next())
        times[row.integer(0)] = row.real(1);
    return times;
}

std::vector<StoredVisit> VisitStore::during(Period period, std::int64_t most) const {
    const std::string sql = namedVisits + "WHERE departed >= ? AND arrived < ? ORDER BY departed DESC LIMIT ?";
    return visitsFrom(file_.query(sql, std::max(period.from, expiryAfter(days())), period.to, most));
}

std::vector<StoredVisit> VisitStore::outages(Period period, std::int64_t most) const {
    return visitsFrom(file_.query(
        "SELECT outages.id, NULL, '', began, ended, name, NULL, 1, NULL, NULL, NULL FROM outages LEFT JOIN cameras "
        "ON cameras.id = camera WHERE ended >= ? AND began < ? ORDER BY ended DESC LIMIT ?",
        std::max(period.from, expiryAfter(days())), period.to, most));
}

bool VisitStore::isDueForUpkeep() const {
    TrustedClock clock = clockOf(file_);
    const double noted = clock.seen;
    const double now = clock.observe(systemSeconds());
    if (days() > 0 && std::abs(clock.seen - noted) > TrustedClock::longestStep / 2)
        return true;
    return file_
        .integer("SELECT 1 FROM visits WHERE departed < ?1 UNION ALL SELECT 1 FROM outages WHERE ended < ?1 "
                 "UNION ALL SELECT 1 FROM strangers WHERE seen < ?2",
                 expiryAfter(days(), now), expiryAfter(StrangerStore(file_).days(), now))
        .has_value();
}

std::vector<StoredVisit> VisitStore::where(const char* column, std::int64_t value) const {
    return visitsFrom(file_.query(namedVisits + "WHERE visits." + column + " = ?", value));
}

void VisitStore::insert(const StoredVisit& visit) {
    std::optional<std::int64_t> camera = file_.integer("SELECT id FROM cameras WHERE name = ?", visit.camera);
    if (!camera && !visit.camera.empty()) {
        file_.run("INSERT INTO cameras (name) VALUES (?)", visit.camera);
        camera = file_.lastRowId();
    }
    if (visit.isOutage)
        return file_.run("INSERT OR REPLACE INTO outages VALUES (?, ?, ?, ?)", visit.id, camera, visit.arrived,
                         visit.left);
    // Not replaced, which would erase its picture.
    file_.run("INSERT INTO visits (id, person, arrived, departed, camera, stranger, blinked) "
              "VALUES (?1, ?2, ?3, ?4, ?5, (SELECT id FROM strangers WHERE id = ?6), ?7) ON CONFLICT (id) DO UPDATE "
              "SET person = ?2, arrived = ?3, departed = ?4, camera = ?5, stranger = excluded.stranger, blinked = ?7",
              visit.id, visit.person, visit.arrived, visit.left, camera, visit.person ? std::nullopt : visit.stranger,
              std::optional<std::int64_t>(visit.blinked));
    setVerdict(visit.id, visit.isLive);
    // A stranger may turn out to be enrolled, or the other way round, and then another rule decides on the picture.
    file_.run("DELETE FROM pictures WHERE visit = ? AND (stranger IS NULL) = (? IS NULL)", visit.id, visit.person);
}

void VisitStore::store(std::span<const StoredVisit> visits, std::span<const std::int64_t> dropped) {
    file_.writing([&] {
        const int kept = days();
        const double now = noteClock(file_, kept > 0);
        for (const StoredVisit& visit : visits)
            if (kept > 0 && (!visit.person || file_.integer("SELECT id FROM people WHERE id = ?", visit.person)))
                insert(visit);
        for (const std::int64_t id : dropped)
            file_.run("DELETE FROM visits WHERE id = ?", id);
        file_.run("DELETE FROM visits WHERE departed < ?", expiryAfter(kept, now));
        file_.run("DELETE FROM uptimes WHERE ended < ?", expiryAfter(kept, now));
        file_.run("DELETE FROM outages WHERE ended < ?", expiryAfter(kept, now));
        file_.run("DELETE FROM strangers WHERE seen < ?", expiryAfter(StrangerStore(file_).days(), now));
    });
}

std::map<std::int64_t, bool> VisitStore::overrulings() const {
    std::map<std::int64_t, bool> verdicts;
    for (auto row = file_.query("SELECT visit, is_live FROM overrulings ORDER BY id"); row.next();)
        verdicts[row.integer(0)] = row.integer(1) != 0;
    return verdicts;
}

void VisitStore::setVerdict(std::int64_t visit, std::optional<bool> isLive) {
    file_.run("INSERT OR REPLACE INTO verdicts SELECT id, coalesce((SELECT is_live FROM overrulings WHERE visit = ?1 "
              "ORDER BY overrulings.id DESC), ?2) FROM visits WHERE id = ?1",
              visit, std::optional<std::int64_t>(isLive));
}

std::optional<bool> VisitStore::overrule(Revision revision, std::int64_t visit, bool isLive) {
    constexpr std::int64_t remembered = 1000; // for programs that still hold the visit in memory
    const std::optional<bool> before = flagFrom(file_.integer("SELECT is_live FROM verdicts WHERE visit = ?", visit));
    file_.run("INSERT INTO overrulings VALUES (NULL, ?, ?, ?)", revision, visit, std::int64_t{isLive});
    file_.run("DELETE FROM overrulings WHERE id <= ?", file_.lastRowId() - remembered);
    setVerdict(visit, isLive);
    return before;
}

void VisitStore::undoOverruling(Revision revision, std::int64_t visit, std::optional<bool> before) {
    file_.run("DELETE FROM overrulings WHERE revision = ?", revision);
    setVerdict(visit, before);
}

void VisitStore::reassign(std::int64_t visit, const Reassignment& change) {
    if (visit == Reassignment::everyVisit)
        file_.run("UPDATE visits SET person = ? WHERE person = ?", change.to, change.from);
    else
        file_.run("UPDATE visits SET person = ? WHERE person IS ? AND id = ?", change.to, change.from, visit);
}

void VisitStore::restore(const StoredVisit& visit) {
    if (file_.integer("SELECT id FROM visits WHERE id = ?", visit.id))
        file_.run("UPDATE visits SET person = ? WHERE id = ?", visit.person, visit.id);
    else if (days() > 0)
        insert(visit);
}

void VisitStore::restoreStrangerVisit(const StoredVisit& visit) {
    if (days() > 0 && !file_.integer("SELECT person FROM visits WHERE id = ?", visit.id))
        insert(visit);
}

void VisitStore::linkToStranger(std::int64_t visit, std::int64_t stranger) {
    file_.run("UPDATE visits SET stranger = (SELECT id FROM strangers WHERE id = ?) WHERE id = ? AND person IS NULL",
              stranger, visit);
}

void VisitStore::removeUnusedCameras() {
    file_.run(
        "DELETE FROM cameras WHERE id NOT IN "
        "(SELECT camera FROM (SELECT camera FROM visits UNION SELECT camera FROM outages) WHERE camera NOT NULL)");
}

} // namespace mien
