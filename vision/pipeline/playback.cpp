#include "vision/pipeline/playback.h"

#include "vision/base/log.h"
#include "vision/media/streams/urls.h"
#include "vision/pipeline/analyse.h"

namespace mien {

namespace {

/// The time of the frame that is `count` before the one at `seconds`, or of the first. Frames needn't be evenly spaced.
double timeOfEarlierFrame(Source& source, double seconds, std::size_t count, const std::stop_token& stop) {
    for (double reach = 0.05 * static_cast<double>(count + 1);; reach *= 4) {
        source.seek(std::max(seconds - reach, 0.0));
        std::vector<double> earlier;
        for (std::optional<Frame> frame; (frame = source.read(stop)) && frame->seconds < seconds;)
            earlier.push_back(frame->seconds);
        if (earlier.size() >= count)
            return earlier[earlier.size() - count];
        if (reach >= seconds || stop.stop_requested())
            return 0;
    }
}

} // namespace

Playback::Playback(const Analyzer& analyzer, PlaybackRequest request, AnalysisSettings settings, Events events)
    : analyzer_(analyzer), events_(std::move(events)), controls_{std::move(settings)},
      thread_([this, request = std::move(request)](const std::stop_token& stop) { run(stop, request); }) {}

void Playback::configure(AnalysisSettings settings) {
    const std::lock_guard lock(mutex_);
    controls_.settingsChanged = controls_.settingsChanged || controls_.settings != settings;
    controls_.settings = std::move(settings);
    changed_.notify_all();
}

void Playback::setPaused(bool paused) {
    const std::lock_guard lock(mutex_);
    controls_.manner.isPaused = paused;
    changed_.notify_all();
}

void Playback::setManner(double speed, bool playsSound) {
    const std::lock_guard lock(mutex_);
    controls_.manner.speed = speed;
    controls_.manner.playsSound = playsSound;
    changed_.notify_all();
}

void Playback::seek(double seconds) {
    const std::lock_guard lock(mutex_);
    controls_.seek = seconds;
    changed_.notify_all();
}

void Playback::step(int frames) {
    const std::lock_guard lock(mutex_);
    controls_.steps += frames;
    changed_.notify_all();
}

Playback::Controls Playback::takeControls() {
    const std::lock_guard lock(mutex_);
    Controls taken = controls_;
    controls_.settingsChanged = false;
    controls_.seek.reset();
    controls_.steps -= std::min(controls_.steps, 1); // forwards, one at a time
    return taken;
}

void Playback::run(const std::stop_token& stop, const PlaybackRequest& request) {
    try {
        if (request.refusal) {
            events_.opened({SourceKind::Stream, withoutCredentials(request.address)});
            throw Error(*request.refusal);
        }
        const std::unique_ptr<Source> source = openSource(
            request.address, {request.cameraMode, request.waitForLiveSource, events_.trouble, request.isWatched});
        const SourceInfo info = source->info();
        events_.opened(info);
        if (info.kind == SourceKind::Photo)
            showPhoto(stop, *source);
        else if (info.isLive())
            playLive(stop, *source);
        else
            playVideo(stop, *source, request);
    } catch (const std::exception& exception) {
        const Error error = Error::from(exception);
        logEvent("source", error.pattern());
        if (!stop.stop_requested())
            events_.failed(error);
    }
}

void Playback::tellWarnings(const Source& source) const {
    if (const std::vector<Error> warnings = source.warnings(); !warnings.empty())
        events_.warned(warnings);
}

void Playback::showPhoto(const std::stop_token& stop, Source& source) {
    const Frame frame = source.read(stop).value();
    tellWarnings(source);
    while (!stop.stop_requested()) {
        events_.result(analyseStill(analyzer_, frame, takeControls().settings, stop));
        std::unique_lock lock(mutex_);
        changed_.wait(lock, stop, [this] { return controls_.settingsChanged; });
    }
}

void Playback::playLive(const std::stop_token& stop, Source& source) {
    Pipeline pipeline(analyzer_, Pipeline::Policy::DropStale, events_.result);
    std::optional<Frame> shown;
    while (std::optional<Frame> frame = source.read(stop)) {
        const Controls controls = takeControls();
        frame->pixels = controls.settings.framing.applyTo(frame->pixels);
        if (!controls.manner.isPaused || !shown)
            events_.captured(shown.emplace(std::move(*frame)));
        else if (!controls.settingsChanged)
            continue;
        AnalysisSettings settings = controls.settings;
        settings.isHeld = settings.forHiding;
        pipeline.submit(*shown, settings);
    }
    if (!stop.stop_requested()) {
        pipeline.drain();
        events_.ended();
    }
}

void Playback::playVideo(const std::stop_token& stop, Source& source, const PlaybackRequest& request) {
    Pipeline pipeline(analyzer_, Pipeline::Policy::KeepAll, events_.result);
    std::optional<Frame> shown;
    std::optional<Frame> next;
    AnalysisSettings submitted;
    Pace pace(request.address, events_.soundFailed);

    const auto readNext = [&] {
        try {
            next = source.read(stop);
        } catch (const Error& error) {
            next.reset();
            events_.trouble(error);
        }
    };
    const auto dueTime = [&] { return request.isPaced ? pace.dueTime(next.value().seconds) : Clock::time_point(); };

    readNext();
    tellWarnings(source);
    while (!stop.stop_requested()) {
        Controls controls = takeControls();
        try {
            if (controls.steps < 0 && shown && !controls.seek)
                controls.seek = timeOfEarlierFrame(source, shown->seconds, -controls.steps, stop);
        } catch (const Error& error) {
            events_.trouble(error);
        }
        if (controls.seek) {
            source.seek(*controls.seek);
            readNext();
        }
        const bool paused = controls.manner.isPaused;
        const bool jumps = controls.seek || controls.steps > 0 || !shown;
        if (next) {
            pace.follow(controls.manner, next->seconds);
            if (jumps)
                pace.restart(next->seconds);
        }
        if (next && (jumps || (!paused && Clock::now() >= dueTime()))) {
            Frame frame = std::move(*next);
            const bool isShown = jumps || !request.isPaced || pace.admits(frame.seconds);
            const auto show = [&] {
                frame.captured = Clock::now();
                frame.followsSeek = controls.seek.has_value();
                pipeline.submit(shown.emplace(frame), submitted = controls.settings);
            };
            if (isShown)
                show();
            readNext();
            if (!isShown && !next) // the last frame is never left out
                show();
        } else if (shown && paused && controls.settings != submitted) {
            pipeline.submit(*shown, submitted = controls.settings);
        }
        if (!next && !paused && !stop.stop_requested()) {
            pipeline.drain();
            pace.follow({.isPaused = true}, 0);
            setPaused(true);
            events_.ended();
        }

        std::unique_lock lock(mutex_);
        const auto woken = [&] {
            return controls_.seek || controls_.steps != 0 || controls_.manner != controls.manner ||
                   controls_.settingsChanged;
        };
        if (paused)
            changed_.wait(lock, stop, woken);
        else if (next)
            changed_.wait_until(lock, stop, dueTime(), woken);
    }
}

} // namespace mien
