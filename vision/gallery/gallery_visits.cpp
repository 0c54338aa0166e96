#include "vision/base/error.h"
#include "vision/base/limits.h"
#include "vision/gallery/gallery.h"
#include "vision/gallery/trusted_clock.h"
#include "vision/recognition/recognition_models.h"

#include <ctime>

namespace mien {
namespace {

const std::string namedVisits =
    "SELECT visits.id, person, people.name, arrived, departed, cameras.name, stranger, 0, blinked FROM visits "
    "LEFT JOIN people ON people.id = person LEFT JOIN cameras ON cameras.id = camera ";

std::vector<StoredVisit> visitsFrom(Database::Statement row) {
    std::vector<StoredVisit> visits;
    while (row.next())
        visits.push_back({row.integer(0), row.integerOrNull(1), row.text(2), row.real(3), row.real(4), row.text(5),
                          row.integerOrNull(6), row.integer(7) != 0,
                          row.integerOrNull(8) ? std::optional(row.integer(8) != 0) : std::nullopt});
    std::ranges::sort(visits, {}, [](const StoredVisit& visit) { return std::pair(visit.arrived, visit.id); });
    return visits;
}

double systemSeconds() {
    return static_cast<double>(std::time(nullptr));
}

/// What ended before this has expired.
double expiry(int days, double now = systemSeconds()) {
    return days > 0 ? now - days * 86400.0 : INFINITY;
}

TrustedClock clockOf(const Database& database) {
    // An older format has no note of the clock, but its latest entry tells nearly as much.
    auto seen = database.query("SELECT coalesce((SELECT value FROM settings WHERE key = 'clock_seen'), "
                               "(SELECT max(departed) FROM visits), (SELECT max(ended) FROM outages), ?)",
                               systemSeconds());
    seen.next();
    TrustedClock clock{seen.real(0)};
    for (auto row = database.query("SELECT landed, seconds, later_days FROM clock_jumps ORDER BY id"); row.next();)
        clock.jumps.push_back({row.real(0), row.real(1), static_cast<int>(row.integer(2))});
    return clock;
}

/// Returns the time that can be trusted.
double noteClock(const Database& database, bool isNeeded) {
    TrustedClock clock = clockOf(database);
    const double trusted = clock.look(systemSeconds());
    database.execute("DELETE FROM clock_jumps; DELETE FROM settings WHERE key = 'clock_seen'");
    if (isNeeded) {
        database.run("INSERT INTO settings VALUES ('clock_seen', ?)", clock.seen);
        for (const auto& [landed, seconds, laterDays] : clock.jumps)
            database.run("INSERT INTO clock_jumps VALUES (NULL, ?, ?, ?)", landed, seconds, std::int64_t{laterDays});
    }
    return trusted;
}

} // namespace

int Gallery::visitDays() const {
    return static_cast<int>(database_.integer("SELECT value FROM settings WHERE key = 'visit_days'").value_or(0));
}

void Gallery::setVisitDays(int days) {
    changing([&] {
        database_.run("UPDATE settings SET value = ? WHERE key = 'visit_days'", std::int64_t{days});
        if (days == 0)
            database_.run("DELETE FROM settings WHERE key = 'stranger_days'");
        storeVisits({});
        database_.run("DELETE FROM cameras WHERE id NOT IN "
                      "(SELECT camera FROM (SELECT camera FROM visits UNION SELECT camera FROM outages) "
                      "WHERE camera NOT NULL)");
        oweRewrite(database_);
    });
    rewrite();
}

std::vector<StoredVisit> Gallery::visits(Period period, std::int64_t most) const {
    const std::string sql = namedVisits + "WHERE departed >= ? AND arrived < ? ORDER BY departed DESC LIMIT ?";
    return visitsFrom(database_.query(sql.c_str(), std::max(period.from, expiry(visitDays())), period.to, most));
}

std::vector<StoredVisit> Gallery::outages(Period period, std::int64_t most) const {
    return visitsFrom(
        database_.query("SELECT outages.id, NULL, '', began, ended, name, NULL, 1, NULL FROM outages LEFT JOIN cameras "
                        "ON cameras.id = camera WHERE ended >= ? AND began < ? ORDER BY ended DESC LIMIT ?",
                        std::max(period.from, expiry(visitDays())), period.to, most));
}

bool Gallery::isLogDueForUpkeep() const {
    TrustedClock clock = clockOf(database_);
    const double noted = clock.seen;
    const double now = clock.look(systemSeconds());
    if (visitDays() > 0 && std::abs(clock.seen - noted) > TrustedClock::longestStep / 2)
        return true;
    return database_
        .integer("SELECT 1 FROM visits WHERE departed < ?1 UNION ALL SELECT 1 FROM outages WHERE ended < ?1 "
                 "UNION ALL SELECT 1 FROM strangers WHERE seen < ?2",
                 expiry(visitDays(), now), expiry(strangerDays(), now))
        .has_value();
}

std::vector<StoredVisit> Gallery::visitsWhere(const char* column, std::int64_t value) const {
    return visitsFrom(database_.query((namedVisits + "WHERE " + column + " = ?").c_str(), value));
}

void Gallery::insertVisit(const StoredVisit& visit) {
    std::optional<std::int64_t> camera = database_.integer("SELECT id FROM cameras WHERE name = ?", visit.camera);
    if (!camera && !visit.camera.empty()) {
        database_.run("INSERT INTO cameras (name) VALUES (?)", visit.camera);
        camera = database_.lastRowId();
    }
    if (visit.isOutage)
        database_.run("INSERT OR REPLACE INTO outages VALUES (?, ?, ?, ?)", visit.id, camera, visit.arrived,
                      visit.left);
    else
        database_.run("INSERT OR REPLACE INTO visits (id, person, arrived, departed, camera, stranger, blinked) "
                      "VALUES (?, ?, ?, ?, ?, (SELECT id FROM strangers WHERE id = ?), ?)",
                      visit.id, visit.person, visit.arrived, visit.left, camera,
                      visit.person ? std::nullopt : visit.stranger, std::optional<std::int64_t>(visit.blinked));
}

void Gallery::storeVisits(std::span<const StoredVisit> visits, std::span<const std::int64_t> dropped) {
    database_.writing([&] {
        const int days = visitDays();
        const double now = noteClock(database_, days > 0);
        for (const StoredVisit& visit : visits)
            if (days > 0 && (!visit.person || isEnrolled(*visit.person)))
                insertVisit(visit);
        for (const std::int64_t id : dropped)
            database_.run("DELETE FROM visits WHERE id = ?", id);
        database_.run("DELETE FROM visits WHERE departed < ?", expiry(days, now));
        database_.run("DELETE FROM outages WHERE ended < ?", expiry(days, now));
        database_.run("DELETE FROM strangers WHERE seen < ?", expiry(strangerDays(), now));
    });
}

int Gallery::strangerDays() const {
    const std::int64_t days = database_.integer("SELECT value FROM settings WHERE key = 'stranger_days'").value_or(0);
    return std::min(static_cast<int>(days), visitDays());
}

void Gallery::setStrangerDays(int days) {
    changing([&] {
        if (days > visitDays())
            throw Error("Strangers' faces can't be kept for longer than visits. Keep those for longer first.");
        database_.run("INSERT OR REPLACE INTO settings VALUES ('stranger_days', ?)", std::int64_t{days});
        storeVisits({});
        oweRewrite(database_);
    });
    rewrite();
}

std::vector<Sample> Gallery::strangers() const {
    return strangersSeenSince(expiry(strangerDays()));
}

std::vector<Sample> Gallery::strangersSeenSince(double seconds) const {
    return samplesFrom(database_.query("SELECT id, model, numbers, jpeg, '', seen, points FROM strangers "
                                       "JOIN stranger_descriptors ON stranger = id WHERE seen >= ? ORDER BY id",
                                       seconds));
}

void Gallery::storeStranger(const Sample& face) {
    database_.writing([&] {
        if (strangerDays() == 0)
            return;
        database_.run("INSERT INTO strangers VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
                      "SET seen = excluded.seen, jpeg = excluded.jpeg, points = excluded.points",
                      face.id, face.enrolled, Bytes(face.crop), face.points ? bytesOf(*face.points) : Bytes());
        for (const Descriptor& descriptor : face.descriptors)
            database_.run("INSERT OR REPLACE INTO stranger_descriptors VALUES (?, ?, ?)", face.id,
                          std::string(descriptor.model().id), bytesOf(descriptor.values()));
        database_.run(
            "DELETE FROM strangers WHERE id IN (SELECT id FROM strangers ORDER BY seen DESC LIMIT -1 OFFSET ?)",
            std::int64_t{limits::strangers});
    });
}

} // namespace mien
