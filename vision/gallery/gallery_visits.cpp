#include "vision/gallery/gallery.h"

#include <ctime>

namespace mien {
namespace {

const std::string namedVisits =
    "SELECT visits.id, person, name, arrived, departed FROM visits LEFT JOIN people ON people.id = person ";

std::vector<StoredVisit> visitsFrom(Database::Statement row) {
    std::vector<StoredVisit> visits;
    while (row.next())
        visits.push_back({row.integer(0), row.isNull(1) ? std::nullopt : std::optional(row.integer(1)), row.text(2),
                          row.real(3), row.real(4)});
    return visits;
}

/// Visits that ended before this have expired.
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
        storeVisits({});
    });
    compact();
}

std::vector<StoredVisit> Gallery::visits() const {
    return visitsFrom(database_.query((namedVisits + "WHERE departed >= ? ORDER BY arrived, visits.id").c_str(),
                                      expiry(visitDays())));
}

bool Gallery::hasExpiredVisits() const {
    return database_.integer("SELECT 1 FROM visits WHERE departed < ?", expiry(visitDays())).has_value();
}

std::vector<StoredVisit> Gallery::visitsOf(PersonId person) const {
    return visitsFrom(database_.query((namedVisits + "WHERE person = ?").c_str(), person));
}

void Gallery::storeVisits(std::span<const StoredVisit> visits, std::span<const std::int64_t> dropped) {
    database_.writing([&] {
        const int days = visitDays();
        for (const StoredVisit& visit : visits)
            if (days > 0 && (!visit.person || isEnrolled(*visit.person)))
                database_.run("INSERT OR REPLACE INTO visits (id, person, arrived, departed) VALUES (?, ?, ?, ?)",
                              visit.id, visit.person, visit.arrived, visit.left);
        for (const std::int64_t id : dropped)
            database_.run("DELETE FROM visits WHERE id = ?", id);
        database_.run("DELETE FROM visits WHERE departed < ?", expiry(days));
    });
}

} // namespace mien
