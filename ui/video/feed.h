#pragma once

#include "ui/shared_analyzer.h"
#include "ui/video/presenter.h"
#include "vision/session/session.h"

namespace mien {

/// Plays one source at a time into a presenter. Nothing here waits: sources open and close in the background.
class Feed : public QObject {
    Q_OBJECT

public:
    Feed(const SharedAnalyzer& analyzer, GalleryWatcher& gallery, const ViewSettings& settings, Presenter& presenter);

    /// In bytes, since a file's name need not be UTF-8.
    const std::string& address() const { return address_; }
    const QString& cameraMode() const { return cameraMode_; }
    /// Nothing until the source has opened.
    const std::optional<SourceInfo>& source() const { return source_; }
    bool isPaused() const { return paused_; }
    bool hasEnded() const { return ended_; }
    /// Whether it is out of reach for now, or has failed for good.
    bool isInTrouble() const { return isInTrouble_; }

    void open(const std::string& address, const QString& cameraMode = {});
    void setPaused(bool paused);
    void seek(double seconds);

Q_SIGNALS:
    /// `source` has changed: first to nothing, and again when the new one is open.
    void sourceChanged();
    void pausedChanged();
    /// Empty when all is well again.
    void troubleChanged(const QString& message);
    /// After `troubleChanged`, if nothing follows.
    void failed(const mien::Error& error);
    /// Of what a file holds and isn't shown.
    void warned(const QString& message);
    /// A source's last visits end after it was left, but before the next one is open.
    void visitsUpdated(const mien::VisitUpdate& update);
    void storingVisitsFailed(const QString& message);

private:
    void startIfReady();
    template <typename Action>
    auto onGuiThread(Action action, bool evenIfLeft = false);

    const SharedAnalyzer& analyzer_;
    GalleryWatcher& gallery_;
    const ViewSettings& settings_;
    Presenter& presenter_;
    std::string address_;
    QString cameraMode_;
    std::optional<SourceInfo> source_;
    bool paused_ = false;
    bool ended_ = false;
    bool isInTrouble_ = false;
    QString loadFailure_;
    int opened_ = 0;  ///< counts the sources
    int closing_ = 0; ///< sessions that are still ending
    ResultSink sink_; ///< for the source that has yet to start
    SerialPool pool_;
    std::shared_ptr<Session> session_;
};

} // namespace mien
