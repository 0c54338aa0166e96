#include "ui/playback/presenter.h"

#include "vision/analysis/analyzer.h"
#include "vision/hiding/redactor.h"

namespace mien {

/// What one source's threads share with the GUI thread. Each source gets its own.

struct Presenter::Mailbox {
    /// A crowd's analysis catches up now and then. Waiting for it again at once would stall the picture each time.
    static constexpr int resultsToRecover = 30;

    void takeCapture(const Frame& frame);
    /// Without a result, it delivers the latest result again.
    void takeResult(std::optional<FrameResult> result);
    /// The caller holds `redacting`.
    void deliver();

    std::function<void()> notify; ///< has the GUI thread collect `newest`

    std::mutex redacting; ///< guards the next five members; the GUI thread never takes it
    Redactor redactor;
    std::optional<MarkedFrame> latest;
    std::deque<Clock::time_point> awaited; ///< capture times of the frames that have no result yet
    int resultsOwed = 0;        ///< timely results needed in a row before the picture waits for results again
    std::optional<Frame> ahead; ///< the last frame that was shown without its results

    std::mutex exchanging; ///< guards the next two members
    Visibility visibility;
    std::optional<ViewFrame> newest;
};

void Presenter::Mailbox::takeCapture(const Frame& frame) {
    constexpr std::size_t laggingFrames = 5;
    // The camera must not wait while faces are being hidden.
    const std::unique_lock redactingLock(redacting, std::try_to_lock);
    if (!redactingLock || !latest)
        return;
    awaited.push_back(frame.captured);
    if (awaited.size() >= laggingFrames) {
        awaited.pop_front();
        resultsOwed = resultsToRecover;
    }
    std::unique_lock lock(exchanging);
    if (resultsOwed == 0 || visibility.hidesFaces)
        return;
    lock.unlock();
    ahead = frame;
    deliver();
}

void Presenter::Mailbox::takeResult(std::optional<FrameResult> result) {
    const std::lock_guard lock(redacting);
    if (result) {
        std::erase_if(awaited, [&](Clock::time_point captured) { return captured <= result->frame.captured; });
        std::vector<MarkedFrame> due = redactor.add(std::move(*result));
        if (due.empty())
            return;
        latest = std::move(due.back());
    }
    if (!latest)
        return;
    if (resultsOwed > 0)
        resultsOwed = awaited.size() > 1 ? resultsToRecover : resultsOwed - 1;
    deliver();
}

void Presenter::Mailbox::deliver() {
    const FrameResult& result = latest.value().result;
    std::unique_lock lock(exchanging);
    const Visibility wanted = visibility;
    lock.unlock();
    if (ahead && (wanted.hidesFaces || ahead->captured <= result.frame.captured ||
                  ahead->pixels.size() != result.frame.pixels.size()))
        ahead.reset();
    ViewFrame frame{result, latest->pixelsFor(wanted), {.visibility = wanted}};
    if (ahead)
        std::tie(frame.pixels, frame.captured) = std::tie(ahead->pixels, ahead->captured);

    lock.lock();
    if (!std::exchange(newest, std::move(frame))) // or else the GUI thread has been notified already
        notify();
}

Presenter::Presenter(const ViewSettings& settings) : settings_(settings), mailbox_(std::make_shared<Mailbox>()) {
    connect(&settings, &ViewSettings::changed, this, &Presenter::followSettings);
}

ResultSink Presenter::restart() {
    disconnect(std::exchange(following_, {}));
    jobs_.cancel();
    isDead_ = false;
    mailbox_ = std::make_shared<Mailbox>();
    mailbox_->notify = jobs_.relay([this] { collect(); });
    mailbox_->visibility = settings_.visibility();
    Q_EMIT frameChanged(frame_ = nullptr);
    return [mailbox = mailbox_](FrameResult result) { mailbox->takeResult(std::move(result)); };
}

std::function<void(const Frame&)> Presenter::captureSink() {
    return [mailbox = mailbox_](const Frame& frame) { mailbox->takeCapture(frame); };
}

void Presenter::follow(const Presenter& leader) {
    restart();
    const auto adopt = [this](const ViewFramePtr& frame) { Q_EMIT frameChanged(ViewFramePtr(frame_ = frame)); };
    following_ = connect(&leader, &Presenter::frameChanged, this, adopt);
    if (leader.frame())
        adopt(leader.frame());
}

void Presenter::setDead(bool isDead) {
    if (std::exchange(isDead_, isDead) != isDead && isDead && frame())
        present(*frame_);
}

void Presenter::renumber() {
    if (frame() && numbering_ && numbering_(frame_->result) != frame_->style.numbers)
        present(*frame_);
}

ViewFramePtr Presenter::frame() const {
    return frame_ && frame_->style.visibility == settings_.visibility() ? frame_ : nullptr;
}

void Presenter::collect() {
    std::unique_lock lock(mailbox_->exchanging);
    ViewFrame newest = std::exchange(mailbox_->newest, std::nullopt).value();
    lock.unlock();
    // A frame from before a change of visibility must not slip through. It is being redacted again.
    if (newest.style.visibility == settings_.visibility())
        present(std::move(newest));
}

void Presenter::followSettings() {
    if (following_)
        return;
    std::unique_lock lock(mailbox_->exchanging);
    const bool visibilityChanged =
        std::exchange(mailbox_->visibility, settings_.visibility()) != settings_.visibility();
    lock.unlock();
    // No new frame may come from a source that has stalled, so hiding can't wait for one.
    if (visibilityChanged)
        jobs_.run([mailbox = mailbox_] { mailbox->takeResult(std::nullopt); }, [] {});
    if (frame())
        present(*frame_);
}

void Presenter::present(ViewFrame frame) {
    if (isDead_ && !std::exchange(frame.isStale, true)) {
        cv::Mat dim;
        cv::transform(frame.pixels, dim, cv::Matx33f::all(0.13F));
        frame.pixels = dim;
        frame.result.faces.clear();
    }
    const std::shared_ptr<const Analyzer>& classifying = frame.result.settings.classifying;
    frame.style = {.layers = settings_.layers(),
                   .fields = classifying ? classifying->fields() : Fields(),
                   .marksStrangers = frame.result.settings.matcher != nullptr,
                   .mirrored = isCamera_ && settings_.mirrorsCameras(),
                   .visibility = settings_.visibility(),
                   .numbers = numbering_ ? numbering_(frame.result) : std::vector<int>()};
    // A video's count would be of what happened to be played. Its timeline has the true one.
    for (Face& face : frame.result.faces)
        if (face.eyes && !frame.style.numbers.empty())
            face.eyes->blinks.reset();
    frame_ = std::make_shared<const ViewFrame>(std::move(frame));
    Q_EMIT frameChanged(ViewFramePtr(frame_));
}

} // namespace mien
