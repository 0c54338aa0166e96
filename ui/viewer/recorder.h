#pragma once

#include "ui/playback/presenter.h"
#include "vision/media/video/video_writer.h"

namespace mien {

/// Writes what the window shows to a video, in the background. If the encoder falls behind, the recording skips
/// frames; the live view never waits for it.
class Recorder : public QObject {
    Q_OBJECT

public:
    explicit Recorder(const Presenter& presenter);

    /// Finishes a recording that is under way.
    ~Recorder() override;

    bool isRecording() const { return recording_ != nullptr; }
    double seconds() const;

    void start(const QString& file);
    void stop();

Q_SIGNALS:
    void recordingChanged();
    void saved(const QString& file);
    void failed(const QString& message);

private:
    struct Recording {
        QString file;
        Clock::time_point started = Clock::now();
        int queued = 0;                    ///< used only by the GUI thread
        std::optional<VideoWriter> writer; ///< used only by the worker; empty after a failure
    };

    void addFrame();
    void write(const std::shared_ptr<Recording>& recording, const std::function<void()>& step,
               const std::function<void()>& done);

    const Presenter& presenter_;
    std::shared_ptr<Recording> recording_;
    Jobs jobs_;
};

} // namespace mien
