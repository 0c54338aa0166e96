#include "ui/video/feed.h"

#include "ui/common/text.h"
#include "vision/privacy/hiding.h"

namespace mien {

Feed::Feed(const std::filesystem::path& expressionModel) {
    worker_.run(
        this, [expressionModel] { return std::make_shared<const Analyzer>(expressionModel); },
        [this](std::shared_ptr<const Analyzer> analyzer) { analyzer_ = std::move(analyzer); },
        [this](const Error& error) {
            loadFailure_ = Text::of(error);
            Q_EMIT troubleChanged(loadFailure_);
        });
}

void Feed::open(const QString& address, const QString& cameraMode) {
    address_ = address;
    cameraMode_ = cameraMode;
    source_.reset();
    shown_.reset();
    ended_ = frameFailed_ = false;
    mailbox_ = std::make_shared<Mailbox>();
    mailbox_->settings = settings_;
    // The old source is closed first, since the new one may be the same camera.
    worker_.run(
        this, [old = std::move(playback_)]() mutable { old.reset(); },
        [this, mailbox = mailbox_] {
            if (mailbox == mailbox_ && analyzer_)
                start();
        });
    setPaused(false);
    Q_EMIT troubleChanged(loadFailure_);
    Q_EMIT sourceChanged();
    Q_EMIT shownChanged();
}

template <typename Action>
void Feed::ifCurrent(const std::shared_ptr<Mailbox>& mailbox, Action action) {
    QMetaObject::invokeMethod(
        this,
        [this, mailbox, action] {
            if (mailbox == mailbox_)
                action();
        },
        Qt::QueuedConnection);
}

void Feed::start() {
    const std::shared_ptr<Mailbox> mailbox = mailbox_;
    Playback::Events events;
    events.result = [this, mailbox](FrameResult result) { post(mailbox, std::move(result)); };
    events.opened = [this, mailbox](const SourceInfo& info) {
        ifCurrent(mailbox, [this, info] {
            source_ = info;
            Q_EMIT sourceChanged();
        });
    };
    events.trouble = [this, mailbox](const std::optional<Error>& trouble) {
        ifCurrent(mailbox, [this, trouble] { Q_EMIT troubleChanged(trouble ? Text::of(*trouble) : QString()); });
    };
    events.ended = [this, mailbox] {
        ifCurrent(mailbox, [this] {
            setPaused(true);
            ended_ = true;
        });
    };
    playback_ = std::make_shared<Playback>(*analyzer_, address_.toStdString(), cameraMode_.toStdString(),
                                           analysisSettings(), events);
}

/// Runs on the pipeline's threads, for one result at a time.
void Feed::post(const std::shared_ptr<Mailbox>& mailbox, FrameResult result) {
    std::unique_lock lock(mailbox->mutex);
    const Settings settings = mailbox->settings;
    lock.unlock();
    if (settings.blurring && !result.settings.wary)
        return; // it was under way when blurring was switched on
    const cv::Mat pixels = settings.blurring
                               ? hidden(result.frame.pixels, mailbox->covers.addLive(result, settings.keptPeople))
                               : result.frame.pixels;

    lock.lock();
    const bool wakeUpIsQueued = mailbox->newest.has_value();
    mailbox->newest = Shown{std::move(result), pixels, {}};
    if (!wakeUpIsQueued)
        ifCurrent(mailbox, [this] { collect(); });
}

void Feed::collect() {
    std::unique_lock lock(mailbox_->mutex);
    Shown newest = std::exchange(mailbox_->newest, std::nullopt).value();
    lock.unlock();
    // A frame from before blurring was switched on must not slip through.
    if (settings_.blurring && newest.pixels.data == newest.result.frame.pixels.data)
        return;
    if (const std::optional<Error>& error = newest.result.error;
        std::exchange(frameFailed_, error.has_value()) || error)
        Q_EMIT troubleChanged(error ? Text::of(*error) : QString());
    show(std::move(newest));
}

void Feed::show(Shown shown) {
    shown.style = {.layers = settings_.layers,
                   .expressionLabels = analyzer_->networks().expressionLabels(),
                   .marksStrangers = settings_.matcher && !settings_.matcher->empty(),
                   .mirrored = settings_.mirrorCameras && source_ && source_->kind == SourceKind::Camera};
    if (settings_.blurring)
        shown.style.onlyPeople = settings_.keptPeople;
    shown_ = std::make_shared<const Shown>(std::move(shown));
    Q_EMIT shownChanged();
}

AnalysisSettings Feed::analysisSettings() const {
    // A kept name is checked on every frame, so that nobody borrows it for even one.
    const bool describesEveryFrame = settings_.enrolling || (settings_.blurring && !settings_.keptPeople.empty());
    Analyses analyses = settings_.layers.analyses();
    analyses.descriptor = analyses.descriptor || describesEveryFrame;
    return {.analyses = analyses,
            .minFace = settings_.minFace,
            .everyFrame = describesEveryFrame,
            .wary = settings_.blurring,
            .matcher = settings_.matcher,
            .strictness = settings_.strictness};
}

void Feed::change(const std::function<void(Settings&)>& edit) {
    edit(settings_);
    if (mailbox_) {
        const std::lock_guard lock(mailbox_->mutex);
        mailbox_->settings = settings_;
    }
    if (playback_)
        playback_->configure(analysisSettings());
    if (shown_) {
        // No new frame may come from a source that has stalled, so hiding can't wait for one.
        Shown again = *shown_;
        again.pixels = settings_.blurring
                           ? hidden(again.pixels, CoverPlan().addLive(again.result, settings_.keptPeople))
                           : again.result.frame.pixels;
        show(std::move(again));
    }
    Q_EMIT settingsChanged();
}

void Feed::setPaused(bool paused) {
    if (ended_ && !paused)
        seek(0);
    if (playback_)
        playback_->setPaused(paused);
    if (std::exchange(paused_, paused) != paused)
        Q_EMIT pausedChanged();
}

void Feed::seek(double seconds) {
    ended_ = false;
    if (playback_)
        playback_->seek(seconds);
}

} // namespace mien
