#include "vision/session/visit_session.h"

#include "vision/diagnostics.h"
#include "vision/session/ticker.h"
#include "vision/sources/streams/stream_address.h"

namespace mien {
namespace {

using namespace std::chrono_literals;

constexpr auto longestFrameDelay = 3s;

} // namespace

std::string cameraNameOf(const SourceInfo& source) {
    if (source.kind == SourceKind::Stream)
        return StreamAddress(source.name).host();
    return source.isLive() ? source.name : std::filesystem::path(source.name).filename().string();
}

VisitSession::VisitSession(GalleryWatcher& gallery, SourceInfo source, Events events, const VisitPlace& place)
    : gallery_(gallery), source_(std::move(source)),
      events_(std::move(events)), place_{place.camera.empty() ? cameraNameOf(source_) : place.camera, place.strangers},
      log_(place_.camera, place_.strangers) {
    const auto passTime = [this](const GalleryState& /*state*/) {
        if (source_.isLive())
            log_.waitUntil(calendarSeconds(Clock::now() - longestFrameDelay));
        log_.reportOngoing();
    };
    clock_ = startTicker(500ms, [this, passTime](const std::stop_token& /*stop*/) { advance(passTime, true); });
    storing_ = startTicker(2s, [this](const std::stop_token& stop) { store(stop); });
    expiring_ = startTicker(1min, [this](const std::stop_token& /*stop*/) {
        eraseExpired();
        recallStrangers();
    });
}

VisitSession::~VisitSession() {
    clock_ = {};
    storing_ = {};
    advance([this](const GalleryState& /*state*/) { log_.close(calendarSeconds(Clock::now())); }, false);
    store();
}

void VisitSession::endVisits() {
    advance([this](const GalleryState& /*state*/) { log_.endAll(); }, false);
}

void VisitSession::setDown(bool isDown) {
    const auto note = [&](const GalleryState& /*state*/) {
        hasPictures_ = false;
        // The last frame's time is older than the trouble if the camera was paused.
        const Clock::time_point now = Clock::now();
        log_.setDown(isDown, calendarSeconds(isDown ? std::max(lastCaptured_, now - longestFrameDelay) : now));
    };
    if (source_.isCameraOrStream())
        advance(note, false);
}

void VisitSession::add(const FrameResult& result) {
    const auto see = [&](const GalleryState& state) {
        // A paused camera's frame comes again when the settings change, long after its visits have ended.
        if (std::exchange(lastCaptured_, result.frame.captured) == result.frame.captured && source_.isLive())
            return;
        hasPictures_ = !log_.isDown();
        // Without names, everyone would be logged as a stranger.
        std::vector<Face> faces =
            result.settings.analyses.has(Analysis::Recognition) ? result.faces : std::vector<Face>();
        state.correctNames(faces);
        log_.add(faces, source_.isLive() ? calendarSeconds(result.frame.captured) : result.frame.seconds);
    };
    if (source_.kind != SourceKind::Photo)
        advance(see, false);
}

/// Takes one step of the log, in the gallery's present state, and tells what came of it.
void VisitSession::advance(const std::function<void(const GalleryState&)>& step, bool alwaysTells) {
    const std::lock_guard lock(logMutex_);
    const std::shared_ptr<const GalleryState> state = gallery_.state();
    if (std::exchange(followed_, state) != state)
        log_.follow(*state);
    const double before = log_.now();
    step(*state);

    const VisitUpdate update{source_, log_.now(), log_.takeEvents(), place_.camera, hasPictures_};
    if (state->visitDays > 0 && source_.isCameraOrStream())
        for (const VisitEvent& event : update.events)
            unstored_.insert_or_assign(event.visit.id, event).first->second.visit.dropPictures();
    if (alwaysTells || !update.events.empty() || update.now < before)
        events_.updated(update);
}

void VisitSession::write(Gallery& gallery, std::map<std::int64_t, VisitEvent>& events) const {
    const std::shared_ptr<const GalleryState> state = gallery_.state();
    std::vector<StoredVisit> visits;
    std::vector<std::int64_t> dropped;
    for (auto& [id, event] : events) {
        if (event.kind == VisitEvent::Kind::Absorbed)
            dropped.push_back(id);
        else if (event.visit.follow(*state))
            visits.push_back(event.visit);
        // Not before they have left, since until then they may turn out to be enrolled.
        if (event.kind == VisitEvent::Kind::Left && !event.visit.person && event.visit.stranger &&
            state->strangerDays > 0)
            if (const auto stranger = place_.strangers->find(*event.visit.stranger))
                gallery.storeStranger(*stranger->face);
    }
    gallery.storeVisits(visits, dropped);
}

void VisitSession::store(const std::stop_token& stop) {
    const std::lock_guard storing(storeMutex_);
    advance([this](const GalleryState& /*state*/) { log_.reportOngoing(); }, false);
    std::unique_lock lock(logMutex_);
    std::map<std::int64_t, VisitEvent> taken = std::exchange(unstored_, {});
    lock.unlock();
    if (taken.empty())
        return;

    try {
        if (gallery_.refresh()->visitDays > 0)
            gallery_.use(Access::Amend, [&](Gallery& gallery) { write(gallery, taken); });
        isFailing_ = false;
    } catch (const std::exception& exception) {
        lock.lock();
        unstored_.merge(taken); // what happened meanwhile is newer, and stays
        lock.unlock();
        if (!stop.stop_requested() && !std::exchange(isFailing_, true))
            events_.storingFailed(Error::from(exception));
    }
}

void VisitSession::recallStrangers() {
    if (!place_.strangers)
        return;
    const int days = gallery_.state()->strangerDays;
    place_.strangers->forgetThoseLastSeenBefore(calendarSeconds(Clock::now() - std::max(days, 1) * 24h));
    try {
        if (days > 0)
            place_.strangers->adopt(gallery_.use(Access::Read, std::mem_fn(&Gallery::strangers)));
    } catch (const std::exception& exception) {
        logEvent("strangers", Error::from(exception).pattern());
    }
}

/// Storing does this too, but there may be nothing to store.
void VisitSession::eraseExpired() {
    try {
        if (gallery_.state()->visitDays > 0 && gallery_.use(Access::Read, std::mem_fn(&Gallery::hasExpiredVisits)))
            gallery_.use(Access::Amend, [](Gallery& gallery) { gallery.storeVisits({}); });
    } catch (const std::exception& exception) {
        logEvent("visits", Error::from(exception).pattern()); // they are no longer shown, and it is tried again
    }
}

} // namespace mien
