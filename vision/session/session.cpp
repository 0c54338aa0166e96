#include "vision/session/session.h"

namespace mien {

Session::Session(const Analyzer& analyzer, GalleryWatcher& gallery, PlaybackRequest request,
                 const AnalysisSettings& settings, const Playback::Events& events, const VisitSession::Events& visits)
    : gallery_(gallery), settings_(settings),
      playback_(analyzer, std::move(request), withMatcher(settings), relay(events, visits)),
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

Playback::Events Session::relay(const Playback::Events& events, const VisitSession::Events& visits) {
    Playback::Events relayed = events;
    relayed.opened = [this, opened = events.opened, visits](const SourceInfo& source) {
        opened(source);
        if (visits.updated)
            visits_.emplace(gallery_, source, visits);
    };
    relayed.result = [this, sink = events.result](FrameResult result) {
        // The frame may have been under way when the gallery changed.
        gallery_.state()->correctNames(result.faces);
        if (visits_)
            visits_->add(result);
        sink(std::move(result));
    };
    return relayed;
}

} // namespace mien
