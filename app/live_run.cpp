#include "app/live_run.h"

#include "app/console.h"
#include "app/naming.h"
#include "vision/gallery/enrolment/sample_upgrade.h"
#include "vision/media/streams/urls.h"

namespace mien {

std::function<void(const std::optional<Error>&)> troubleReporter(const std::string& address) {
    return [name = withoutCredentials(address)](const std::optional<Error>& trouble) {
        tell(trouble ? std::string(trouble->what()) + " Still trying." : name + " works again.");
    };
}

LiveRun::LiveRun(const Analyzer& analyzer, const SharedOptions& options, Logs logs)
    : analyzer_(analyzer), cameraMode_(options.cameraMode), gallery_(options.gallery),
      onInterrupt_(interruption(), [this] { stop_.request_stop(); }) {
    openForNaming(gallery_, options);
    troubles_ = gallery_.subscribe([](const std::shared_ptr<const GalleryState>& state) {
        if (state->trouble)
            tell(std::string(state->trouble->what()) + " Nobody is named meanwhile.");
    });
    const VisitKeeper::Trouble reportStoring = [](const std::optional<Error>& trouble) {
        tell(trouble ? trouble->what() : "The visits that were waiting are stored.");
    };
    watch_ = std::make_unique<Watch>(
        gallery_, Watch::Options{logs == Logs::Nothing ? nullptr : reportStoring, logs == Logs::VisitsAndStrangers});
}

template <typename... Arguments>
std::function<void(Arguments...)> LiveRun::guarded(std::function<void(Arguments...)> handler) {
    return [this, handler = std::move(handler)](Arguments... arguments) {
        try {
            handler(std::forward<Arguments>(arguments)...);
        } catch (...) {
            std::unique_lock lock(mutex_);
            thrown_ = thrown_ ? thrown_ : std::current_exception();
            lock.unlock();
            stop_.request_stop();
        }
    };
}

void LiveRun::start(const std::string& address, const AnalysisSettings& settings, Playback::Events events,
                    const VisitSession::Updated& onVisits) {
    events.trouble = troubleReporter(address);
    start({{address, cameraMode_, false}, settings, std::move(events), onVisits});
}

Session& LiveRun::start(SessionRequest request) {
    Playback::Events& events = request.events;
    if (!upgrading_.joinable())
        upgrading_ = keepSamplesUpgraded(analyzer_, gallery_);
    events.opened = guarded(events.opened);
    events.result = guarded(events.result);
    const auto hasEnded = std::make_shared<bool>(false);
    events.ended = [this, hasEnded] {
        const std::lock_guard lock(mutex_);
        *hasEnded = true;
        sourceEnded_.notify_all();
    };
    events.failed = [ended = events.ended, handler = guarded(events.failed)](const Error& error) {
        handler(error);
        ended();
    };
    if (request.onVisits)
        request.onVisits = guarded(request.onVisits);
    Session& session = watch_->open(analyzer_, std::move(request));
    sessions_.emplace(&session, hasEnded);
    return session;
}

void LiveRun::close(const Session& session) {
    sessions_.erase(&session);
    watch_->close(session);
}

bool LiveRun::haveAllEnded() const {
    return std::ranges::all_of(sessions_, [](const auto& entry) { return *entry.second; });
}

bool LiveRun::waitForEnd(Clock::duration patience) {
    std::unique_lock lock(mutex_);
    return sourceEnded_.wait_for(lock, stop(), patience, [this] { return haveAllEnded(); });
}

void LiveRun::finish() {
    std::unique_lock lock(mutex_);
    sourceEnded_.wait(lock, stop(), [this] { return haveAllEnded(); });
    lock.unlock();
    for (const auto& [session, hasEnded] : std::exchange(sessions_, {}))
        watch_->close(*session);
    watch_->holdEvents();
    if (thrown_)
        std::rethrow_exception(std::exchange(thrown_, nullptr));
    if (const std::size_t lost = watch_->countUnstored(); lost > 0)
        throw Error("%1 couldn't be stored in %2.",
                    {counted(static_cast<std::int64_t>(lost), "visit", "visits"), gallery_.file()});
}

} // namespace mien
