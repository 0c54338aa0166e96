#include "vision/error.h"
#include "vision/gallery/gallery.h"
#include "vision/limits.h"
#include "vision/recognition/recognition_model.h"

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

/// What ended before this has expired.
double expiry(int days) {
    return days > 0 ? static_cast<double>(std::time(nullptr)) - days * 86400.0 : INFINITY;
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
    });
    compact();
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

bool Gallery::hasExpiredVisits() const {
    return database_
        .integer("SELECT 1 FROM visits WHERE departed < ?1 UNION ALL SELECT 1 FROM outages WHERE ended < ?1 "
                 "UNION ALL SELECT 1 FROM strangers WHERE seen < ?2",
                 expiry(visitDays()), strangersExpiry())
        .has_value();
}

std::vector<StoredVisit> Gallery::visitsOf(PersonId person) const {
    return visitsFrom(database_.query((namedVisits + "WHERE person = ?").c_str(), person));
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
        for (const StoredVisit& visit : visits)
            if (days > 0 && (!visit.person || isEnrolled(*visit.person)))
                insertVisit(visit);
        for (const std::int64_t id : dropped)
            database_.run("DELETE FROM visits WHERE id = ?", id);
        database_.run("DELETE FROM visits WHERE departed < ?", expiry(days));
        database_.run("DELETE FROM outages WHERE ended < ?", expiry(days));
        database_.run("DELETE FROM strangers WHERE seen < ?", strangersExpiry());
    });
}

int Gallery::strangerDays() const {
    const std::int64_t days = database_.integer("SELECT value FROM settings WHERE key = 'stranger_days'").value_or(0);
    return std::min(static_cast<int>(days), visitDays());
}

double Gallery::strangersExpiry() const {
    return expiry(strangerDays());
}

void Gallery::setStrangerDays(int days) {
    changing([&] {
        if (days > visitDays())
            throw Error("Strangers' faces can't be kept for longer than visits. Keep those for longer first.");
        database_.run("INSERT OR REPLACE INTO settings VALUES ('stranger_days', ?)", std::int64_t{days});
        storeVisits({});
    });
    compact();
}

std::vector<Sample> Gallery::strangers() const {
    return samplesFrom(database_.query("SELECT id, model, numbers, jpeg, '', seen, points FROM strangers "
                                       "JOIN stranger_descriptors ON stranger = id WHERE seen >= ? ORDER BY id",
                                       strangersExpiry()));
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
