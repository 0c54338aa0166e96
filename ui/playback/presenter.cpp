#include "ui/playback/presenter.h"

#include "vision/hiding/redactor.h"

#include <deque>

namespace mien {

/// What one source's threads share with the window. A later source gets its own, so stale results go nowhere.
namespace {

/// A crowd's analysis catches up now and then. Waiting for it again at once would stall the picture each time.
constexpr int resultsToRecover = 30;

} // namespace

struct Presenter::Mailbox {
    std::mutex redacting; // for those below; the GUI thread never takes it
    Redactor redactor;
    std::optional<FrameResult> latest;
    std::deque<Clock::time_point> awaited; ///< the frames that were captured after that one's
    int resultsOwed = 0;        ///< that must come in time, in a row, before the picture waits for them again
    std::optional<Frame> ahead; ///< the last that was shown without its results

    std::mutex exchanging;
    Visibility visibility;
    std::optional<ViewFrame> newest;
};

Presenter::Presenter(const ViewSettings& settings) : settings_(settings), mailbox_(std::make_shared<Mailbox>()) {
    connect(&settings, &ViewSettings::changed, this, &Presenter::followSettings);
}

ResultSink Presenter::restart() {
    disconnect(std::exchange(following_, {}));
    mailbox_ = std::make_shared<Mailbox>();
    mailbox_->visibility = settings_.visibility();
    Q_EMIT frameChanged(frame_ = nullptr);
    return [this, mailbox = mailbox_](FrameResult result) { post(mailbox, std::move(result)); };
}

std::function<void(const Frame&)> Presenter::captureSink() {
    return [this, mailbox = mailbox_](const Frame& frame) {
        constexpr std::size_t laggingFrames = 5;
        // The camera must not wait while faces are being hidden.
        const std::unique_lock redacting(mailbox->redacting, std::try_to_lock);
        if (!redacting || !mailbox->latest)
            return;
        mailbox->awaited.push_back(frame.captured);
        if (mailbox->awaited.size() >= laggingFrames) {
            mailbox->awaited.pop_front();
            mailbox->resultsOwed = resultsToRecover;
        }
        std::unique_lock lock(mailbox->exchanging);
        if (mailbox->resultsOwed == 0 || mailbox->visibility.hidesFaces)
            return;
        lock.unlock();
        mailbox->ahead = frame;
        deliver(mailbox);
    };
}

void Presenter::follow(const Presenter& leader) {
    restart();
    const auto adopt = [this](const ViewFramePtr& frame) { Q_EMIT frameChanged(ViewFramePtr(frame_ = frame)); };
    following_ = connect(&leader, &Presenter::frameChanged, this, adopt);
    if (leader.frame())
        adopt(leader.frame());
}

void Presenter::describeSource(bool isCamera, Fields fields) {
    isCamera_ = isCamera;
    fields_ = std::move(fields);
}

ViewFramePtr Presenter::frame() const {
    return frame_ && frame_->style.visibility == settings_.visibility() ? frame_ : nullptr;
}

/// Runs in the background. Without a result, it posts the latest one again.
void Presenter::post(const std::shared_ptr<Mailbox>& mailbox, std::optional<FrameResult> result) {
    const std::lock_guard redacting(mailbox->redacting);
    if (result)
        mailbox->latest = std::move(result);
    if (!mailbox->latest)
        return;
    std::erase_if(mailbox->awaited, [&](Clock::time_point one) { return one <= mailbox->latest->frame.captured; });
    if (mailbox->resultsOwed > 0)
        mailbox->resultsOwed = mailbox->awaited.size() > 1 ? resultsToRecover : mailbox->resultsOwed - 1;
    deliver(mailbox);
}

/// The caller holds `redacting`.
void Presenter::deliver(const std::shared_ptr<Mailbox>& mailbox) {
    const FrameResult& latest = mailbox->latest.value();
    std::unique_lock lock(mailbox->exchanging);
    const Visibility visibility = mailbox->visibility;
    lock.unlock();
    std::optional<Frame>& ahead = mailbox->ahead;
    if (ahead && (visibility.hidesFaces || ahead->captured <= latest.frame.captured ||
                  ahead->pixels.size() != latest.frame.pixels.size()))
        ahead.reset();
    ViewFrame frame{latest, mailbox->redactor.redact(latest, visibility), {.visibility = visibility}};
    if (ahead)
        std::tie(frame.pixels, frame.captured) = std::tie(ahead->pixels, ahead->captured);

    lock.lock();
    if (std::exchange(mailbox->newest, std::move(frame)))
        return; // the GUI thread has yet to come for the one before
    const auto collect = [this, mailbox] {
        std::unique_lock collecting(mailbox->exchanging);
        ViewFrame newest = std::exchange(mailbox->newest, std::nullopt).value();
        collecting.unlock();
        // One from before a change of who may be seen must not slip through. It is being posted again.
        if (mailbox == mailbox_ && newest.style.visibility == settings_.visibility())
            present(std::move(newest));
    };
    QMetaObject::invokeMethod(this, collect, Qt::QueuedConnection);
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
        jobs_.run([this, mailbox = mailbox_] { post(mailbox, std::nullopt); }, [] {});
    if (frame())
        present(*frame_);
}

void Presenter::present(ViewFrame frame) {
    frame.style = {.layers = settings_.layers(),
                   .fields = fields_,
                   .marksStrangers = frame.result.settings.matcher != nullptr,
                   .mirrored = isCamera_ && settings_.mirrorsCameras(),
                   .visibility = settings_.visibility()};
    frame_ = std::make_shared<const ViewFrame>(std::move(frame));
    Q_EMIT frameChanged(ViewFramePtr(frame_));
}

} // namespace mien
