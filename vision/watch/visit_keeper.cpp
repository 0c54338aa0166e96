#include "vision/watch/visit_keeper.h"

#include "vision/base/clock.h"
#include "vision/base/log.h"

namespace mien {

using namespace std::chrono_literals;

VisitKeeper::VisitKeeper(GalleryWatcher& gallery, Trouble onTrouble, StrangerBook& strangers)
    : gallery_(gallery), onTrouble_(std::move(onTrouble)), strangers_(strangers), followed_(gallery.state()) {
    subscription_ = gallery.subscribe([this](const std::shared_ptr<const GalleryState>& state) {
        if (state->trouble)
            return;
        for (const ErasedPerson& person : erasedBetween(std::exchange(followed_, state), *state))
            strangers_.forgetIf([&](const Sample& face) { return person.resembles(face.descriptors); });
    });
    ticker_ = startTicker(
        500ms, [this, ticks = 0U, due = Clock::now(), days = std::pair(0, 0)](const std::stop_token& stop) mutable {
            if (++ticks % 4 == 0)
                store(stop);
            // Upkeep is due each minute, and as soon as the gallery has been read or its retention has changed.
            const std::shared_ptr<const GalleryState> state = gallery_.state();
            if (const std::pair now(state->visitDays, state->strangerDays);
                std::exchange(days, now) == now && Clock::now() < due)
                return;
            due = Clock::now() + 1min;
            eraseExpired(stop);
            recallStrangers(stop);
        });
}

void VisitKeeper::keep(const std::vector<VisitEvent>& events) {
    constexpr std::size_t mostPictures = 1000; // while storing fails
    const std::shared_ptr<const GalleryState> state = gallery_.state();
    if (state->visitDays == 0)
        return;
    const std::lock_guard lock(mutex_);
    for (const VisitEvent& event : events) {
        Visit& visit = waiting_.insert_or_assign(event.visit.id, event).first->second.visit;
        visit.thumbnail.release();
        if (waiting_.size() > mostPictures || !(state->keepsPictures || state->strangerDays > 0))
            visit.dropPictures();
    }
}

void VisitKeeper::keep(const Uptime& uptime) {
    const std::lock_guard lock(mutex_);
    uptimes_.insert_or_assign(uptime.id, uptime);
}

void VisitKeeper::storeUptimes(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::map<std::int64_t, Uptime> taken = std::exchange(uptimes_, {});
    lock.unlock();
    if (taken.empty() || gallery_.state()->visitDays == 0)
        return;
    try {
        const auto writeAll = [&](Gallery& gallery) {
            for (const auto& [id, uptime] : taken)
                gallery.uptimes.store(uptime);
        };
        gallery_.use(Access::Amend, writeAll, stop);
    } catch (const std::exception& exception) {
        logEvent("uptimes", Error::from(exception).pattern());
        lock.lock();
        uptimes_.merge(taken);
    }
}

std::size_t VisitKeeper::countUnstored() const {
    const std::lock_guard lock(mutex_);
    return unstored_;
}

void VisitKeeper::write(Gallery& gallery, Events& events) const {
    const std::shared_ptr<const GalleryState> state = gallery_.state();
    // If someone was removed just now, the book of strangers may still have their face.
    const bool isBookCurrent = gallery.connection().revision() == state->revision;
    std::vector<StoredVisit> visits;
    std::vector<std::int64_t> dropped;
    for (auto& [id, event] : events) {
        if (event.kind == VisitEvent::Kind::Absorbed)
            dropped.push_back(id);
        else if (event.visit.follow(*state))
            visits.push_back(event.visit);
        // Strangers are stored only once they have left, since until then they may turn out to be enrolled.
        if (event.kind == VisitEvent::Kind::Left && !event.visit.person && event.visit.stranger && isBookCurrent)
            if (const auto stranger = strangers_.find(*event.visit.stranger))
                gallery.strangers.store(*stranger->face, stranger->number);
    }
    gallery.visits.store(visits, dropped);
    for (const auto& [id, event] : events)
        if (event.visit.face && (event.visit.person || isBookCurrent))
            gallery.pictures.store(id, event.visit.face->crop);
}

void VisitKeeper::store(const std::stop_token& stop) {
    const std::lock_guard storing(storeMutex_);
    std::unique_lock lock(mutex_);
    Events taken = std::exchange(waiting_, {});
    lock.unlock();
    if (taken.empty())
        return storeUptimes(stop);

    std::optional<Error> trouble;
    try {
        const auto writeAll = [&](Gallery& gallery) { gallery.connection().writing([&] { write(gallery, taken); }); };
        if (gallery_.refresh(stop)->visitDays > 0)
            gallery_.use(Access::Amend, writeAll, stop);
    } catch (const std::exception& exception) {
        trouble = Error("Visits can't be stored for now. Mien keeps them, and tries again. %1",
                        {Error::from(exception).what()});
    }
    if (!trouble)
        storeUptimes(stop);
    lock.lock();
    if (trouble)
        waiting_.merge(taken); // what happened meanwhile is newer, and stays
    if (stop.stop_requested())
        return;
    const bool wasFailing = std::exchange(unstored_, trouble ? waiting_.size() : 0) > 0;
    lock.unlock();
    if (wasFailing != trouble.has_value())
        onTrouble_(trouble);
}

void VisitKeeper::recallStrangers(const std::stop_token& stop) {
    const int days = gallery_.state()->strangerDays;
    const double expiry = calendarSeconds(Clock::now() - std::max(days, 1) * 24h);
    strangers_.forgetIf([=](const Sample& face) { return static_cast<double>(face.enrolled) < expiry; });
    try {
        // Within `use`, so that a removal can't be noticed between reading them and taking them in.
        if (days > 0)
            gallery_.use(
                Access::Read,
                [this](const Gallery& gallery) {
                    strangers_.adopt(gallery.strangers.all(), gallery.strangers.numbers());
                },
                stop);
    } catch (const std::exception& exception) {
        logEvent("strangers", Error::from(exception).pattern());
    }
}

/// Storing does this too, but there may be nothing to store.
void VisitKeeper::eraseExpired(const std::stop_token& stop) {
    try {
        const auto isDue = [](const Gallery& gallery) { return gallery.visits.isDueForUpkeep(); };
        const auto erase = [](Gallery& gallery) { gallery.visits.store({}); };
        if (gallery_.state()->visitDays > 0 && gallery_.use(Access::Read, isDue, stop))
            gallery_.use(Access::Amend, erase, stop);
    } catch (const std::exception& exception) {
        logEvent("visits", Error::from(exception).pattern()); // expired visits are already hidden; retried later
    }
}

} // namespace mien
