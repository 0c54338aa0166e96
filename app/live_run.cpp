#include "app/live_run.h"

#include "app/console.h"
#include "app/naming.h"
#include "vision/gallery/enrolment/sample_upgrade.h"
#include "vision/media/streams/urls.h"

namespace mien {

std::function<void(const std::optional<Error>&)> troubleTeller(const std::string& address) {
    return [name = withoutPassword(address)](const std::optional<Error>& trouble) {
        tell(trouble ? std::string(trouble->what()) + " Still trying." : name + " works again.");
    };
}

LiveRun::LiveRun(const Analyzer& analyzer, const SharedOptions& options)
    : analyzer_(analyzer), cameraMode_(options.cameraMode), gallery_(options.gallery),
      onInterrupt_(interruption(), [this] { stop_.request_stop(); }) {
    openForNaming(gallery_, options);
    troubles_ = gallery_.subscribe([](const std::shared_ptr<const GalleryState>& state) {
        if (state->trouble)
            tell(std::string(state->trouble->what()) + " Nobody is named meanwhile.");
    });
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
                    const std::function<void(const VisitUpdate&)>& onVisits) {
    events.trouble = troubleTeller(address);
    start({address, cameraMode_, false}, settings, std::move(events), onVisits, {});
}

void LiveRun::start(const PlaybackRequest& request, const AnalysisSettings& settings, Playback::Events events,
                    const std::function<void(const VisitUpdate&)>& onVisits, const std::string& camera) {
    if (!upgrading_.joinable())
        upgrading_ = keepSamplesUpgraded(analyzer_, gallery_);
    events.opened = guarded(events.opened);
    events.result = guarded(events.result);
    events.ended = [this] {
        const std::lock_guard lock(mutex_);
        ++endedSources_;
        sourceEnded_.notify_all();
    };
    events.failed = [ended = events.ended, handler = guarded(events.failed)](const Error& error) {
        handler(error);
        ended();
    };
    const auto tellOfStoring = [](const std::optional<Error>& trouble) {
        tell(trouble ? trouble->what() : "The visits that were waiting are stored.");
    };
    if (onVisits && !keeper_)
        keeper_.emplace(gallery_, tellOfStoring, &strangers_);
    sessions_.emplace_back(analyzer_, gallery_, request, settings, events, onVisits ? guarded(onVisits) : nullptr,
                           VisitPlace{camera, camera.empty() ? nullptr : &strangers_, keeper_ ? &*keeper_ : nullptr});
}

void LiveRun::finish() {
    std::unique_lock lock(mutex_);
    sourceEnded_.wait(lock, stop(), [this] { return endedSources_ == sessions_.size(); });
    lock.unlock();
    sessions_.clear();
    endedSources_ = 0;
    if (thrown_)
        std::rethrow_exception(std::exchange(thrown_, nullptr));
    if (const std::size_t lost = keeper_ ? keeper_->countUnstored() : 0; lost > 0)
        throw Error("%1 couldn't be stored in %2.",
                    {counted(static_cast<std::int64_t>(lost), "visit", "visits"), gallery_.file()});
}

} // namespace mien
