#include "ui/video/feed.h"

#include "ui/common/text.h"

namespace mien {

Feed::Feed(const SharedAnalyzer& analyzer, GalleryWatcher& gallery, const ViewSettings& settings, Presenter& presenter)
    : analyzer_(analyzer), gallery_(gallery), settings_(settings), presenter_(presenter) {
    connect(&analyzer, &SharedAnalyzer::loaded, this, [this] {
        loadFailure_.clear();
        session_ ? open(address_, cameraMode_) : startIfReady();
    });
    connect(&analyzer, &SharedAnalyzer::failed, this, [this](const Error& error, bool withOwnClassifier) {
        if (!withOwnClassifier && !analyzer_.get())
            Q_EMIT troubleChanged(loadFailure_ = Text::of(error));
    });
    connect(&settings, &ViewSettings::changed, this, [this] {
        if (session_)
            session_->configure(settings_.analysis());
    });
}

void Feed::open(const std::string& address, const QString& cameraMode) {
    address_ = address;
    cameraMode_ = cameraMode;
    source_.reset();
    ended_ = isInTrouble_ = false;
    ++opened_;
    // The old source is closed first, since the new one may be the same camera.
    ++closing_;
    runInBackground(
        pool_, this, [old = std::move(session_)]() mutable { old.reset(); },
        [this] {
            --closing_;
            startIfReady();
        });
    sink_ = presenter_.restart();
    setPaused(false);
    Q_EMIT troubleChanged(loadFailure_);
    Q_EMIT sourceChanged();
}

/// A handler for the session's threads that has the GUI thread do `action`, unless the source has been left by then.
template <typename Action>
auto Feed::onGuiThread(Action action, bool evenIfLeft) {
    return [=, this, source = opened_](const auto&... arguments) {
        const auto act = [=, this] {
            if (evenIfLeft || source == opened_)
                action(arguments...);
        };
        QMetaObject::invokeMethod(this, act, Qt::QueuedConnection);
    };
}

void Feed::startIfReady() {
    if (!analyzer_.get() || !sink_ || closing_ > 0)
        return;
    const auto opened = [this](const SourceInfo& source) {
        source_ = source;
        presenter_.describeSource(source.kind == SourceKind::Camera, analyzer_.get()->expressionLabels());
        Q_EMIT sourceChanged();
    };
    const auto troubled = [this](const std::optional<Error>& trouble) {
        const QString message = trouble ? Text::of(*trouble) : QString();
        isInTrouble_ = trouble.has_value();
        const bool keepsTrying = trouble && source_ && source_->isLive();
        Q_EMIT troubleChanged(keepsTrying ? tr("%1\nMien keeps trying.").arg(message) : message);
    };
    const auto ended = [this] {
        ended_ = true;
        setPaused(true);
    };
    const auto failedForGood = [this](const Error& error) {
        isInTrouble_ = true;
        Q_EMIT troubleChanged(Text::of(error));
        Q_EMIT failed(error);
    };
    const Playback::Events events{
        onGuiThread(opened),
        std::exchange(sink_, nullptr),
        onGuiThread(troubled),
        onGuiThread(ended),
        onGuiThread(failedForGood),
        onGuiThread([this](const std::vector<Error>& warnings) { Q_EMIT warned(Text::of(warnings)); })};
    const VisitSession::Events visits{
        onGuiThread([this](const VisitUpdate& update) { Q_EMIT visitsUpdated(update); }, true),
        onGuiThread([this](const Error& error) { Q_EMIT storingVisitsFailed(Text::of(error)); }, true)};
    // The session keeps its analyzer, which another may replace meanwhile.
    session_ = {new Session(*analyzer_.get(), gallery_, {address_, cameraMode_.toStdString()}, settings_.analysis(),
                            events, visits),
                [analyzer = analyzer_.get()](const Session* session) { delete session; }};
}

void Feed::setPaused(bool paused) {
    if (ended_ && !paused && source_ && source_->isLive())
        return open(address_, cameraMode_);
    if (ended_ && !paused)
        seek(0);
    if (session_)
        session_->setPaused(paused);
    if (std::exchange(paused_, paused) != paused)
        Q_EMIT pausedChanged();
}

void Feed::seek(double seconds) {
    ended_ = false;
    if (session_)
        session_->seek(seconds);
}

} // namespace mien
