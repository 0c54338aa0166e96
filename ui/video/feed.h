#pragma once

#include "ui/common/worker.h"
#include "ui/video/overlay.h"
#include "vision/pipeline/playback.h"
#include "vision/privacy/cover_plan.h"

namespace mien {

/// A frame as the user is to see it.
struct Shown {
    FrameResult result;
    cv::Mat pixels; ///< the frame's own, or a copy with faces hidden
    OverlayStyle style;
};

/// The window's side of the playing source. Nothing here waits: sources open and close in the background, and
/// results come through a mailbox that holds only the newest.
class Feed : public QObject {
    Q_OBJECT

public:
    struct Settings {
        Layers layers = {};
        bool mirrorCameras = true;
        Strictness strictness = Strictness::Balanced;
        int minFace = 0;
        std::shared_ptr<const Matcher> matcher = {};
        bool blurring = false;
        std::set<std::int64_t> keptPeople = {};
        bool enrolling = false; ///< every face is described afresh in every frame
    };

    explicit Feed(const std::filesystem::path& expressionModel);

    /// Null until the networks have loaded.
    const std::shared_ptr<const Analyzer>& analyzer() const { return analyzer_; }
    const QString& address() const { return address_; }
    const QString& cameraMode() const { return cameraMode_; }
    /// Nothing until the source has opened.
    const std::optional<SourceInfo>& source() const { return source_; }
    /// Null until the source has given a frame.
    const std::shared_ptr<const Shown>& shown() const { return shown_; }
    const Settings& settings() const { return settings_; }
    bool isPaused() const { return paused_; }

    void open(const QString& address, const QString& cameraMode = {});
    void change(const std::function<void(Settings&)>& edit);
    void setPaused(bool paused);
    void seek(double seconds);

Q_SIGNALS:
    /// `source` has changed: first to nothing, and again when the new one is open.
    void sourceChanged();
    void shownChanged();
    void pausedChanged();
    void settingsChanged();
    /// Empty when all is well again.
    void troubleChanged(const QString& message);

private:
    /// What one source's threads share with the window. A later source gets its own, so stale results go nowhere.
    struct Mailbox {
        std::mutex mutex;
        Settings settings;
        std::optional<Shown> newest;
        CoverPlan covers;
    };

    void start();
    void post(const std::shared_ptr<Mailbox>& mailbox, FrameResult result);
    template <typename Action>
    void ifCurrent(const std::shared_ptr<Mailbox>& mailbox, Action action);
    void collect();
    void show(Shown shown);
    AnalysisSettings analysisSettings() const;

    std::shared_ptr<const Analyzer> analyzer_;
    QString address_;
    QString cameraMode_;
    QString loadFailure_;
    std::optional<SourceInfo> source_;
    std::shared_ptr<const Shown> shown_;
    Settings settings_;
    bool paused_ = false;
    bool ended_ = false;
    bool frameFailed_ = false;
    std::shared_ptr<Mailbox> mailbox_;
    Worker worker_;
    std::shared_ptr<Playback> playback_;
};

} // namespace mien
