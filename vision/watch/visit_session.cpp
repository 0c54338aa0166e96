#include "vision/watch/visit_session.h"

#include "vision/media/streams/stream_address.h"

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

VisitSession::VisitSession(GalleryWatcher& gallery, SourceInfo source, Updated updated, VisitPlace place)
    : gallery_(gallery), source_(std::move(source)), updated_(std::move(updated)), place_(std::move(place)),
      camera_(place_.camera.empty() ? cameraNameOf(source_) : place_.camera), log_(camera_, place_.strangers) {
    const auto passTime = [this] {
        if (source_.isLive())
            log_.waitUntil(calendarSeconds(Clock::now() - longestFrameDelay));
        log_.reportOngoing();
        noteUptime(false);
    };
    ticks_ = place_.clock.add([this, passTime] { advance(passTime, true); });
}

VisitSession::~VisitSession() {
    ticks_.reset();
    advance([this] {
        log_.close(calendarSeconds(Clock::now()));
        noteUptime(true);
    });
    store();
}

void VisitSession::noteUptime(bool isLast) {
    constexpr double longestTick = 10; // a longer one means that the computer slept, or its clock was set
    if (!source_.isCameraOrStream())
        return;
    const double now = calendarSeconds();
    if (uptime_ && (!isLogging_ || std::abs(now - uptime_->to) > longestTick)) {
        place_.keeper.keep(*uptime_);
        uptime_.reset();
    }
    if (!isLogging_)
        return;
    const bool isNew = !uptime_;
    if (!uptime_)
        uptime_ = Uptime{{now, now}, randomId(), camera_};
    uptime_->to = now;
    if (isNew || isLast || now - uptimeKeptAt_ >= UptimeStore::stepSeconds) {
        uptimeKeptAt_ = now;
        place_.keeper.keep(*uptime_);
    }
}

void VisitSession::setDown(bool isDown) {
    const auto note = [&] {
        hasPictures_ = false;
        // The last frame's time is older than the trouble if the camera was paused.
        const Clock::time_point now = Clock::now();
        log_.setDown(isDown, calendarSeconds(isDown ? std::max(lastCaptured_, now - longestFrameDelay) : now));
    };
    if (source_.isCameraOrStream())
        advance(note);
}

void VisitSession::add(const FrameResult& result) {
    const auto addFrame = [&] {
        // A paused camera's frame comes again when the settings change, long after its visits have ended.
        if (std::exchange(lastCaptured_, result.frame.captured) == result.frame.captured && source_.isLive())
            return;
        hasPictures_ = !log_.isDown();
        // Without names, everyone would be logged as a stranger.
        isLogging_ = result.settings.analyses.has(Analysis::Recognition);
        std::vector<Face> faces = isLogging_ ? result.faces : std::vector<Face>();
        // While faces are hidden, those outside the zones are found too.
        std::erase_if(faces, [&](const Face& face) {
            return !result.settings.framing.includes(face.detection.box, result.frame.pixels.size());
        });
        followed_->correctNames(faces);
        log_.add(faces, source_.isLive() ? calendarSeconds(result.frame.captured) : result.frame.seconds);
    };
    if (source_.kind != SourceKind::Photo)
        advance(addFrame);
}

/// Brings `followed_` and the log up to date with the gallery, runs `step`, and passes on the resulting events.
void VisitSession::advance(const std::function<void()>& step, bool alwaysTells) {
    const std::lock_guard lock(logMutex_);
    const std::shared_ptr<const GalleryState> state = gallery_.state();
    if (std::exchange(followed_, state) != state)
        log_.follow(*state);
    const double before = log_.now();
    step();

    const VisitUpdate update{source_, log_.now(), log_.takeEvents(), camera_, hasPictures_};
    if (source_.isCameraOrStream())
        place_.keeper.keep(update.events);
    if (alwaysTells || !update.events.empty() || update.now < before)
        updated_(update);
}

void VisitSession::store() {
    advance([this] { log_.reportOngoing(); });
    if (source_.isCameraOrStream())
        place_.keeper.store();
}

} // namespace mien
