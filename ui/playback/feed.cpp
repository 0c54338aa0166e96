#include "ui/playback/feed.h"

#include "ui/common/text.h"
#include "vision/media/cameras/camera_devices.h"
#include "vision/media/streams/urls.h"

namespace mien {

Feed::Feed(WatchService& watch, const SharedAnalyzer& analyzer, const ViewSettings& settings, std::string camera)
    : watch_(watch), analyzer_(analyzer), settings_(settings), presenter_(settings), camera_(std::move(camera)) {
    connect(&analyzer_, &SharedAnalyzer::loaded, this, [this] {
        loadFailure_.clear();
        configure();
        startIfReady();
    });
    connect(&analyzer_, &SharedAnalyzer::failed, this, [this](const Error& error, bool withOwnClassifier) {
        if (!withOwnClassifier && !analyzer_.get())
            showTrouble(loadFailure_ = Text::of(error));
    });
    connect(&settings, &ViewSettings::changed, this, &Feed::configure);
}

Feed::~Feed() {
    watch_.close(session_, [] {});
    watch_.waitUntilClosed(); // its sessions use the presenter
}

/// A saved camera goes on logging while the names and eyes aren't drawn.
AnalysisSettings Feed::analysis() const {
    AnalysisSettings settings = settings_.analysis();
    if (!camera_.empty())
        settings.analyses.add(Watch::analyses);
    if (settings.analyses.has(Analysis::Recognition) && isCameraOrStream())
        settings.analyses.set(Analysis::Liveness);
    settings.framing = framing_;
    if (isCharted_)
        settings.analyses.set(Analysis::Mesh);
    settings.classifying = analyzer_.get();
    return settings;
}

void Feed::configure() {
    if (session_) {
        session_->configure(analysis());
        session_->setManner(speed_, playsSound_ && source_ && source_->hasSound);
    }
    restIfUnused();
}

void Feed::setFraming(const Framing& framing) {
    framing_ = framing;
    configure();
}

bool Feed::isCameraOrStream() const {
    return isUrl(address_) || isCameraAddress(address_);
}

void Feed::setSpeed(double speed) {
    if (std::exchange(speed_, speed) != speed)
        Q_EMIT speedChanged();
    configure();
}

void Feed::setPlaysSound(bool plays) {
    playsSound_ = plays;
    configure();
}

void Feed::setCharted(bool isCharted) {
    isCharted_ = isCharted;
    if (leader_)
        leader_->setCharted(isCharted);
    configure();
}

void Feed::setWanted(bool isWanted) {
    isWanted_ = isWanted;
    restIfUnused();
}

void Feed::restIfUnused() {
    if (!source_ || leader_ || source_->kind == SourceKind::Photo)
        return;
    const bool isLogged = source_->isCameraOrStream() && (isCharted_ || analysis().analyses.has(Analysis::Recognition));
    const bool rests = !isWanted_ && !isLogged;
    if (std::exchange(isResting_, rests) == rests)
        return;
    if (!source_->isLive()) {
        if (session_)
            session_->setPaused(paused_ || rests);
    } else if (rests) {
        closeSession([] {});
    } else {
        open(address_, cameraMode_);
    }
}

std::string Feed::cameraName() const {
    const std::string& saved = leader_ ? leader_->camera_ : camera_;
    return saved.empty() && source_ ? cameraNameOf(*source_) : saved;
}

void Feed::closeSource(const std::function<void()>& closed) {
    if (Feed* former = std::exchange(leader_, nullptr)) {
        disconnect(former, nullptr, this, nullptr);
        former->setCharted(false);
    }
    source_.reset();
    sink_ = nullptr;
    refusal_.reset();
    ended_ = isInTrouble_ = isResting_ = false;
    closeSession(closed);
    setPaused(false);
    setSpeed(1);
}

void Feed::closeSession(const std::function<void()>& closed) {
    sourceEvents_.cancel();
    // The old source is closed first, since the new one may be the same camera.
    ++closing_;
    watch_.close(std::exchange(session_, nullptr), lastingEvents_.relay([this, closed] {
        --closing_;
        startIfReady();
        closed();
    }));
}

void Feed::open(const std::string& address, const QString& cameraMode) {
    if (Feed* leader = leaderFor_ ? leaderFor_(address) : nullptr) {
        if (!cameraMode.isNull() && cameraMode != leader->cameraMode_)
            leader->open(address, cameraMode);
        return follow(*leader);
    }
    address_ = address;
    cameraMode_ = cameraMode;
    closeSource([] {});
    sink_ = presenter_.restart();
    showTrouble(loadFailure_);
    Q_EMIT sourceChanged();
}

void Feed::follow(Feed& leader) {
    if (leader_ == &leader)
        return;
    closeSource([] {});
    leader_ = &leader;
    leader.setCharted(isCharted_);
    presenter_.follow(leader.presenter_);
    const auto mirror = [this] {
        address_ = leader_->address_;
        cameraMode_ = leader_->cameraMode_;
        source_ = leader_->source_;
        paused_ = leader_->paused_;
        ended_ = leader_->ended_;
        isInTrouble_ = leader_->isInTrouble_;
        showTrouble(leader_->trouble_);
        Q_EMIT pausedChanged();
    };
    connect(&leader, &Feed::troubleChanged, this, mirror);
    connect(&leader, &Feed::pausedChanged, this, mirror);
    connect(&leader, &Feed::sourceChanged, this, mirror);
    connect(&leader, &Feed::sourceChanged, this, &Feed::sourceChanged);
    mirror();
    Q_EMIT sourceChanged();
}

void Feed::close(const std::function<void()>& closed) {
    address_.clear();
    closeSource(closed);
    presenter_.restart();
    showTrouble(loadFailure_);
    Q_EMIT sourceChanged();
}

void Feed::refuse(const std::string& address, const Error& reason) {
    open(address);
    refusal_ = reason;
}

void Feed::showTrouble(const QString& message) {
    trouble_ = message;
    Q_EMIT troubleChanged(message);
}

void Feed::startIfReady() {
    if (!analyzer_.get() || !sink_ || closing_ > 0)
        return;
    const auto opened = [this](const SourceInfo& source) {
        source_ = source;
        presenter_.setShowsCamera(source.kind == SourceKind::Camera);
        Q_EMIT sourceChanged();
        configure();
    };
    const auto troubled = [this](const std::optional<Error>& trouble) {
        const QString message = trouble ? Text::of(*trouble) : QString();
        isInTrouble_ = trouble.has_value();
        const bool keepsTrying = trouble && source_ && source_->isLive();
        presenter_.setDead(keepsTrying);
        showTrouble(keepsTrying ? tr("%1\nMien keeps trying.").arg(message) : message);
    };
    const auto ended = [this] {
        ended_ = true;
        setPaused(true);
    };
    const auto gaveUp = [this](const Error& error) {
        isInTrouble_ = true;
        presenter_.setDead(source_ && source_->isLive());
        showTrouble(Text::of(error));
        Q_EMIT failed(error);
    };
    const Playback::Events events{
        sourceEvents_.relay(opened),
        std::exchange(sink_, nullptr),
        sourceEvents_.relay(troubled),
        sourceEvents_.relay(ended),
        sourceEvents_.relay(gaveUp),
        sourceEvents_.relay([this](const std::vector<Error>& warnings) { Q_EMIT warned(Text::of(warnings)); }),
        presenter_.captureSink(),
        sourceEvents_.relay([this](const Error& error) { Q_EMIT soundFailed(Text::of(error)); })};
    const auto onVisits = lastingEvents_.relay([this](const VisitUpdate& update) { Q_EMIT visitsUpdated(update); });
    SessionRequest request{
        {address_, cameraMode_.toStdString(), true, true, refusal_}, analysis(), events, {}, camera_};
    if (logsVisits_)
        request.onVisits = onVisits;
    if (logsVisits_ && isCameraOrStream())
        request.onMisturned = sourceEvents_.relay([this](int quarterTurns) { Q_EMIT misturned(quarterTurns); });
    session_ = &watch_.watch().open(*analyzer_.get(), request);
}

void Feed::setPaused(bool paused) {
    if (leader_)
        return paused ? void() : leader_->setPaused(false);
    if (ended_ && !paused && source_ && source_->isLive())
        return open(address_, cameraMode_);
    if (ended_ && !paused)
        seek(0);
    if (session_)
        session_->setPaused(paused || isResting_);
    if (std::exchange(paused_, paused) != paused)
        Q_EMIT pausedChanged();
}

void Feed::step(int frames) {
    setPaused(true);
    ended_ = ended_ && frames > 0;
    if (session_)
        session_->step(frames);
}

void Feed::seek(double seconds) {
    ended_ = false;
    if (session_)
        session_->seek(seconds);
}

} // namespace mien
