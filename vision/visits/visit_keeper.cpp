#include "vision/visits/visit_keeper.h"

namespace mien {

double calendarSeconds(const Frame& frame) {
    const auto captured = std::chrono::system_clock::now() - (Clock::now() - frame.captured);
    return std::chrono::duration<double>(captured.time_since_epoch()).count();
}

void VisitKeeper::note(const std::vector<Visit>& ended, const std::vector<Visit>& ongoing) {
    const std::lock_guard lock(mutex_);
    for (const std::vector<Visit>* visits : {&ongoing, &ended}) {
        for (Visit visit : *visits) {
            visit.thumbnail.release();
            unstored_[visit.number] = {visit, visits == &ended};
        }
    }
}

void VisitKeeper::store(Gallery& gallery) {
    std::unique_lock lock(mutex_);
    std::map<int, Noted> noted = std::exchange(unstored_, {});
    lock.unlock();
    try {
        write(gallery, noted);
    } catch (...) {
        lock.lock();
        unstored_.merge(noted); // what was noted meanwhile is newer, and stays
        throw;
    }
}

void VisitKeeper::write(Gallery& gallery, std::map<int, Noted>& noted) {
    std::map<int, std::int64_t> rows = rows_;
    std::vector<int> absorbed;
    for (const auto& [number, one] : noted)
        std::ranges::copy(one.visit.absorbed, std::back_inserter(absorbed));
    std::vector<std::int64_t> dropped;
    for (const int number : absorbed) {
        noted.erase(number);
        if (const auto row = rows.extract(number))
            dropped.push_back(row.mapped());
    }

    std::vector<StoredVisit> visits;
    visits.reserve(noted.size());
    for (const auto& [number, one] : noted)
        visits.push_back({rows[number], one.visit.person, one.visit.name, one.visit.arrived, one.visit.left});
    gallery.storeVisits(visits, dropped);

    for (auto stored = visits.begin(); const auto& [number, one] : noted) {
        rows[number] = stored++->id;
        if (one.hasEnded)
            rows.erase(number);
    }
    rows_ = std::move(rows);
}

} // namespace mien
