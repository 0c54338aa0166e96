#include "vision/watch/session.h"

namespace mien {

Session::Session(const Analyzer& analyzer, GalleryWatcher& gallery, const SessionRequest& request,
                 const std::optional<VisitPlace>& place)
    : analyzer_(analyzer), gallery_(gallery), settings_(request.settings),
      playback_(analyzer_, request.playback, withMatcher(settings_), relay(request, place)),
      subscription_(gallery.subscribe([this](const auto& /*state*/) {
          const std::lock_guard lock(mutex_);
          playback_.configure(withMatcher(settings_));
      })) {}

void Session::configure(const AnalysisSettings& settings) {
    const std::lock_guard lock(mutex_);
    settings_ = settings;
    playback_.configure(withMatcher(settings));
}

AnalysisSettings Session::withMatcher(AnalysisSettings settings) const {
    settings.matcher = gallery_.state()->matcher;
    return settings;
}

Playback::Events Session::relay(const SessionRequest& request, const std::optional<VisitPlace>& place) {
    const Playback::Events& events = request.events;
    Playback::Events relayed = events;
    relayed.opened = [this, opened = events.opened, onVisits = request.onVisits, place,
                      isPaced = request.playback.isPaced](const SourceInfo& source) {
        opened(source);
        if (onVisits && !(isPaced && source.kind == SourceKind::Video))
            visits_.emplace(gallery_, source, onVisits, place.value());
    };
    relayed.result = [this, sink = events.result, onMisturned = request.onMisturned](FrameResult result) {
        // The frame may have been under way when the gallery changed.
        gallery_.state()->correctNames(result.faces);
        if (visits_)
            visits_->add(result);
        const Frame frame = result.frame;
        if (const int turns = result.settings.framing.quarterTurns; std::exchange(checkedTurns_, turns) != turns)
            upright_.restart();
        sink(std::move(result));
        if (const int quarters = onMisturned ? upright_.add(frame.pixels, frame.seconds) : 0; quarters != 0)
            onMisturned(quarters);
    };
    relayed.trouble = [this, tell = events.trouble](const std::optional<Error>& trouble) {
        if (visits_)
            visits_->setDown(trouble.has_value());
        tell(trouble);
    };
    relayed.failed = [this, tell = events.failed](const Error& error) {
        if (visits_)
            visits_->setDown(true);
        tell(error);
    };
    relayed.ended = [this, tell = events.ended, isPaced = request.playback.isPaced] {
        if (visits_ && !isPaced)
            visits_->endVisits();
        tell();
    };
    return relayed;
}

} // namespace mien
