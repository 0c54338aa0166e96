#include "vision/visits/visit_keeper.h"

namespace mien {

double calendarSeconds(const Frame& frame) {
    const auto captured = std::chrono::system_clock::now() - (Clock::now() - frame.captured);
    return std::chrono::duration<double>(captured.time_since_epoch()).count();
}

void VisitKeeper::store(Gallery& gallery, const std::vector<Visit>& ended, const std::vector<Visit>& ongoing) {
    std::map<int, std::int64_t> unclaimed = rows_;
    std::vector<StoredVisit> visits;
    for (const std::vector<Visit>* some : {&ongoing, &ended}) {
        for (const Visit& visit : *some) {
            visits.push_back({unclaimed[visit.number], visit.person, visit.name, visit.arrived, visit.left});
            unclaimed.erase(visit.number);
        }
    }
    // What is left has been merged into an earlier visit.
    std::vector<std::int64_t> dropped;
    dropped.reserve(unclaimed.size());
    for (const auto& [number, row] : unclaimed)
        dropped.push_back(row);
    gallery.storeVisits(visits, dropped);

    rows_.clear();
    for (std::size_t i = 0; i < ongoing.size(); ++i)
        rows_[ongoing[i].number] = visits[i].id;
}

} // namespace mien
