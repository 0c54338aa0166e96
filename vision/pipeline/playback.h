#pragma once

#include "vision/pipeline/pace.h"
#include "vision/pipeline/pipeline.h"

#include <thread>

namespace mien {

struct PlaybackRequest {
    std::string address;
    std::string cameraMode = {};
    bool waitForLiveSource = true;     ///< keep trying, even if the source has never worked
    bool isPaced = true;               ///< if not, a video plays as fast as it can be analysed
    std::optional<Error> refusal = {}; ///< if set, the stream fails with this error without being tried
    bool isWatched = false;            ///< see `SourceOptions`
};

/// Plays a source through the pipeline in real time, on a thread of its own. Its controls return at once.
/// Destroying it takes well under a second, whatever state the source is in.
class Playback {
public:
    /// All are called on other threads, and must not throw.
    struct Events {
        std::function<void(const SourceInfo&)> opened = [](const SourceInfo&) {};
        ResultSink result = [](const FrameResult&) {};
        /// An error, or an empty value on recovery. A live source is retried without limit.
        std::function<void(const std::optional<Error>&)> trouble = [](const std::optional<Error>&) {};
        /// A video has played to its end, and is now paused. Or a stream has ended, and nothing follows.
        std::function<void()> ended = [] {};
        /// The source can't be played, and nothing follows.
        std::function<void(const Error&)> failed = [](const Error&) {};
        /// Warnings about parts of a file that aren't shown.
        std::function<void(const std::vector<Error>&)> warned = [](const std::vector<Error>&) {};
        /// Each frame of a live source as it comes, whether or not it will have a result.
        std::function<void(const Frame&)> captured = [](const Frame&) {};
        /// The picture goes on.
        std::function<void(const Error&)> soundFailed = [](const Error&) {};
    };

    Playback(const Analyzer& analyzer, PlaybackRequest request, AnalysisSettings settings, Events events);

    /// A photo or a paused frame is analysed again, if the settings differ.
    void configure(AnalysisSettings settings);
    void setPaused(bool paused);
    /// For a video. It starts at speed 1, without sound.
    void setManner(double speed, bool playsSound);
    /// Shows the frame at that time, even while paused.
    void seek(double seconds);
    /// Moves a paused video by that many frames, on or back.
    void step(int frames);

private:
    struct Controls {
        AnalysisSettings settings;
        bool settingsChanged = false;
        Pace::Manner manner = {};
        std::optional<double> seek = {};
        int steps = 0;
    };

    Controls takeControls();
    void run(const std::stop_token& stop, const PlaybackRequest& request);
    void tellWarnings(const Source& source) const;
    void showPhoto(const std::stop_token& stop, Source& source);
    void playLive(const std::stop_token& stop, Source& source);
    void playVideo(const std::stop_token& stop, Source& source, const PlaybackRequest& request);

    const Analyzer& analyzer_;
    Events events_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    Controls controls_;
    std::jthread thread_;
};

} // namespace mien
