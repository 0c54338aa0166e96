#include "vision/gallery/stores/uptime_store.h"

#include "vision/gallery/stores/visit_store.h"
#include "vision/gallery/trusted_clock.h"

namespace mien {

std::vector<Period> UptimeStore::gaps(Period period, const std::string& camera) const {
    constexpr double shortest = 5; // less is a camera being reopened
    double watchedUntil = INFINITY;
    // Visits from before the first record were logged by a release that kept none, so nothing is known up to them.
    if (auto older = file_.query("SELECT max(departed) FROM visits WHERE departed < (SELECT min(began) FROM uptimes)");
        std::isfinite(period.from) && older.next() &&
        file_.integer("SELECT 1 FROM uptimes WHERE ?1 IN ('', camera)", camera))
        watchedUntil = std::max(period.from - shortest, older.real(0));
    period.from = std::max(period.from, expiryAfter(VisitStore(file_).days()));
    std::vector<Period> gaps;
    const auto add = [&](double from, double to) {
        if (to - from >= shortest && from < period.to && to > period.from)
            gaps.push_back({std::max(from, period.from), std::min(to, period.to)});
    };
    for (auto row = file_.query("SELECT began, ended FROM uptimes WHERE ?1 IN ('', camera) ORDER BY began", camera);
         row.next();) {
        add(watchedUntil, row.real(0));
        watchedUntil = std::isinf(watchedUntil) ? row.real(1) : std::max(watchedUntil, row.real(1));
    }
    if (const double now = systemSeconds(); now - watchedUntil > 1.5 * stepSeconds)
        add(watchedUntil, now);
    return gaps;
}

std::vector<std::string> UptimeStore::cameras(Period period) const {
    std::vector<std::string> names;
    for (auto row = file_.query("SELECT DISTINCT camera FROM uptimes WHERE ended >= ? AND began < ?",
                                std::max(period.from, expiryAfter(VisitStore(file_).days())), period.to);
         row.next();)
        names.push_back(row.text(0));
    return names;
}

void UptimeStore::store(const Uptime& uptime) {
    if (VisitStore(file_).days() > 0)
        file_.run("INSERT OR REPLACE INTO uptimes VALUES (?, ?, ?, ?)", uptime.id, uptime.camera, uptime.from,
                  uptime.to);
}

} // namespace mien
