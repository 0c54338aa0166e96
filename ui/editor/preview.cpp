#include "ui/editor/preview.h"

#include "ui/common/images.h"
#include "ui/common/text.h"
#include "vision/media/video/frame_reader.h"
#include "vision/media/video/sound_playback.h"

namespace mien {

/// Runs on the worker. Caches the covered frame, so that zooming and panning only rescale it.
class Preview::Renderer {
public:
    explicit Renderer(std::filesystem::path file) : file_(std::move(file)) {}

    /// Without a plan, nothing is covered.
    Shot render(const Request& request, const std::shared_ptr<const CoverPlan>& plan, QRectF viewport, double scale) {
        FrameReader& reader = reader_ ? *reader_ : reader_.emplace(file_);
        Frame frame = reader.at(request.seconds.value_or(seconds_));
        for (int step = 0; step < std::abs(request.steps); ++step)
            frame = reader.step(frame.seconds, request.steps);
        if (pixels_.empty() || frame.seconds != seconds_ || plan != plan_)
            pixels_ = plan ? covered(frame.pixels, plan->coversAt(frame.seconds), plan->style) : frame.pixels;
        seconds_ = frame.seconds;
        plan_ = plan;

        // A margin, so that there is something to pan to.
        const QRect whole(0, 0, pixels_.cols, pixels_.rows);
        const QMarginsF margin(viewport.width(), viewport.height(), viewport.width(), viewport.height());
        QRect part = (viewport + margin / 3).toAlignedRect() & whole;
        part = part.isEmpty() ? whole : part;
        const QSize size = (part.size() * std::min(scale, 1.0)).expandedTo({1, 1});
        return {seconds_, whole.size(), part,
                toImage(pixels_(cv::Rect(part.x(), part.y(), part.width(), part.height())), size)};
    }

private:
    std::filesystem::path file_;
    std::optional<FrameReader> reader_;
    double seconds_ = 0;
    std::shared_ptr<const CoverPlan> plan_;
    cv::Mat pixels_;
};

Preview::Preview() {
    ticks_.setTimerType(Qt::PreciseTimer);
    connect(&ticks_, &QTimer::timeout, this, [this] {
        wanted_ = {playedFrom_ + std::chrono::duration<double>(Clock::now() - playedSince_).count()};
        if (*wanted_.seconds >= document_->plan().lastSeconds)
            setPlaying(false);
        request();
    });
}

void Preview::setDocument(PlanDocument* document) {
    if (document == document_)
        return;
    setPlaying(false);
    if (document_)
        document_->disconnect(this);
    document_ = document;
    jobs_.cancel();
    isBusy_ = false;
    renderer_ = document ? std::make_shared<Renderer>(document->file()) : nullptr;
    shot_ = {.size = document ? QSize(document->plan().size.width, document->plan().size.height) : QSize()};
    wanted_ = {};
    selected_ = 0;
    selection_.clear();
    if (document) {
        connect(document, &PlanDocument::changed, this, [this] { selectMany(selection_, selected_); });
        connect(document, &PlanDocument::changed, this, &Preview::planChanged);
        connect(document, &PlanDocument::changed, this, &Preview::request);
    }
    Q_EMIT documentChanged();
    Q_EMIT planChanged();
    request();
}

void Preview::selectMany(std::set<int> tracks, int current) {
    std::erase_if(tracks, [this](int number) {
        return !document_ || !document_->track(number) || !document_->plan().uses(*document_->track(number));
    });
    current = tracks.contains(current) ? current : tracks.empty() ? 0 : *tracks.begin();
    if (tracks == selection_ && current == selected_)
        return;
    selection_ = std::move(tracks);
    selected_ = current;
    Q_EMIT selectionChanged();
}

void Preview::toggleSelection(int track) {
    std::set<int> tracks = selection_;
    if (tracks.erase(track) == 0)
        tracks.insert(track);
    selectMany(std::move(tracks), track);
}

void Preview::reveal(int track, std::set<int> others) {
    others.insert(track);
    selectMany(std::move(others), track);
    if (const CoverTrack* chosen = selectedTrack(); chosen && !chosen->at(shot_.seconds))
        seek(chosen->portrait().seconds);
    Q_EMIT revealed();
}

void Preview::seek(double seconds) {
    setPlaying(false);
    wanted_ = {lastSought_ = std::clamp(seconds, 0.0, document_ ? document_->plan().lastSeconds : 0)};
    request();
}

void Preview::skip(double seconds) {
    seek((isBusy_ && !isPlaying() ? lastSought_ : shot_.seconds) + seconds);
}

void Preview::step(int frames) {
    setPlaying(false);
    wanted_.steps += frames;
    request();
}

void Preview::setPlaying(bool playing) {
    if (playing == isPlaying() || !isVideo())
        return;
    const CoverPlan& plan = document_->plan();
    playedFrom_ = shot_.seconds < plan.lastSeconds - sameMoment ? shot_.seconds : 0;
    playedSince_ = Clock::now();
    playing ? ticks_.start(std::clamp(qRound(1000 * plan.frameSeconds()), 15, 200)) : ticks_.stop();
    followWithSound();
    Q_EMIT playingChanged();
}

void Preview::setPlaysSound(bool plays) {
    playsSound_ = plays;
    followWithSound();
}

void Preview::followWithSound() {
    sound_.cancel();
    if (isPlaying() && playsSound_)
        sound_.run([file = document_->file(), from = playedFrom_, since = playedSince_,
                    stop = sound_.token()] { playSound(file, from, since, stop); },
                   [] {}, [this](const Error& error) { Q_EMIT soundFailed(Text::of(error)); });
}

void Preview::setShowsCovers(bool shows) {
    showsCovers_ = shows;
    request();
}

void Preview::setViewport(const QRectF& part, double scale) {
    if (std::exchange(viewport_, part) != part || scale_ != scale) {
        scale_ = scale;
        request();
    }
}

void Preview::request() {
    isStale_ = isBusy_;
    if (isBusy_ || !document_)
        return;
    isBusy_ = true;
    const auto finish = [this] {
        isBusy_ = false;
        if (isStale_)
            request();
    };
    jobs_.run([renderer = renderer_, wanted = std::exchange(wanted_, {}),
               plan = showsCovers_ ? document_->snapshot() : nullptr, viewport = viewport_,
               scale = scale_] { return renderer->render(wanted, plan, viewport, scale); },
              [this, finish](Shot shot) {
                  finish();
                  shot_ = std::move(shot);
                  lastSought_ = isBusy_ ? lastSought_ : shot_.seconds;
                  Q_EMIT shotChanged();
              },
              [this, finish](const Error& error) {
                  finish();
                  setPlaying(false);
                  Q_EMIT failed(Text::of(error));
              });
}

} // namespace mien
