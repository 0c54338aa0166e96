#include "vision/media/live_source.h"

#include "vision/base/log.h"

#include <mutex>
#include <utility>

namespace mien {

using namespace std::chrono_literals;

struct LiveSource::Shared {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::optional<Frame> newest;
    std::optional<Error> failure;
    bool ended = false;
    Clock::time_point opened = Clock::now();
    std::optional<Clock::time_point> firstOfRun; ///< the connection's first frame; used only by the reading thread

    template <typename Change>
    void update(Change change) {
        const std::lock_guard lock(mutex);
        change();
        changed.notify_all();
    }

    void readConnection(const std::stop_token& stop, const Connection& next, const std::string& name) {
        for (Clock::time_point last = Clock::now(); !stop.stop_requested();) {
            const cv::Mat pixels = next();
            if (!pixels.empty()) {
                last = Clock::now();
                firstOfRun = firstOfRun.value_or(last);
                update([&] {
                    newest = {pixels, std::chrono::duration<double>(last - opened).count(), last};
                    failure.reset();
                });
            } else if (Clock::now() - last > 5s) {
                throw Error("%1 sends no pictures.", {name});
            }
        }
    }

    void readUntil(const std::stop_token& stop, const Connect& connect, const SourceInfo& info) {
        constexpr std::chrono::milliseconds firstPause = 500ms;
        const std::chrono::milliseconds longestPause = info.kind == SourceKind::Stream ? 30s : firstPause;
        for (auto pause = firstPause; !stop.stop_requested(); pause = std::min(2 * pause, longestPause)) {
            try {
                readConnection(stop, connect(stop), info.name);
            } catch (const SourceEnded&) {
                break;
            } catch (const std::exception& exception) {
                const Error error = Error::from(exception);
                update([&] { failure = error; });
                if (error.need() != Error::Need::Nothing)
                    break;
                // The back-off is reset only after 2 s of pictures: a server may send one and then hang up.
                if (Clock::now() - std::exchange(firstOfRun, std::nullopt).value_or(Clock::now()) > 2s)
                    pause = firstPause;
                sleepUntil(Clock::now() + pause, stop);
            }
        }
        update([&] { ended = true; });
    }
};

LiveSource::LiveSource(SourceInfo info, Connect connect, SourceOptions options)
    : info_(std::move(info)), options_(std::move(options)), shared_(std::make_shared<Shared>()),
      thread_([shared = shared_, connect = std::move(connect), info = info_](const std::stop_token& stop) {
          shared->readUntil(stop, connect, info);
      }) {}

LiveSource::~LiveSource() {
    thread_.request_stop();
    std::unique_lock lock(shared_->mutex);
    if (!shared_->changed.wait_for(lock, 500ms, [this] { return shared_->ended; }))
        thread_.detach();
}

/// How long a source may give no picture before that is reported. A slow camera gets longer.
Clock::duration LiveSource::patience() const {
    if (gaps_.empty())
        return 3s;
    return std::clamp<Clock::duration>(2 * std::ranges::max(gaps_), 1500ms, 2 * longestPictureGap);
}

std::optional<Frame> LiveSource::read(const std::stop_token& stop) {
    while (true) {
        std::unique_lock lock(shared_->mutex);
        shared_->changed.wait_for(lock, stop, patience(),
                                  [this] { return shared_->newest || shared_->failure || shared_->ended; });
        if (stop.stop_requested() || (shared_->ended && !shared_->newest && !shared_->failure))
            return std::nullopt;
        std::optional<Frame> frame = std::exchange(shared_->newest, std::nullopt);
        const std::optional<Error> failure = frame ? std::nullopt : std::exchange(shared_->failure, std::nullopt);
        lock.unlock();

        if (frame) {
            if (const std::optional<Clock::time_point> before = std::exchange(lastFrame_, frame->captured))
                gaps_.push_back(frame->captured - *before);
            if (gaps_.size() > 3)
                gaps_.pop_front();
            report(std::nullopt);
            return frame;
        }
        if (failure && (failure->need() != Error::Need::Nothing || (!lastFrame_ && !options_.waitForLiveSource)))
            throw Error(*failure);
        if (failure || reported_.empty())
            report(failure.value_or(Error("%1 sends no pictures.", {info_.name})));
    }
}

void LiveSource::report(const std::optional<Error>& trouble) {
    const std::string text = trouble ? trouble->what() : "";
    if (std::exchange(reported_, text) == text)
        return;
    logEvent("source", trouble ? trouble->pattern() : "it works again");
    if (options_.onTrouble)
        options_.onTrouble(trouble);
}

} // namespace mien
