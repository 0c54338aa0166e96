#pragma once

#include "ui/playback/presenter.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/watch_service.h"

namespace mien {

/// A view of one of the watch's sources at a time, with its presenter. Nothing here waits: sources open and close in
/// the background.
class Feed : public QObject {
    Q_OBJECT

public:
    /// `camera` is a saved camera's name.
    Feed(WatchService& watch, const SharedAnalyzer& analyzer, const ViewSettings& settings, std::string camera = {});
    ~Feed() override;

    Presenter& presenter() { return presenter_; }
    const Presenter& presenter() const { return presenter_; }

    /// In bytes, since a file's name need not be UTF-8.
    const std::string& address() const { return address_; }
    const QString& cameraMode() const { return cameraMode_; }
    /// Nothing until the source has opened.
    const std::optional<SourceInfo>& source() const { return source_; }
    bool isPaused() const { return paused_; }
    bool hasEnded() const { return ended_; }
    /// Whether it is out of reach for now, or has failed for good.
    bool isInTrouble() const { return isInTrouble_; }

    const QString& trouble() const { return trouble_; }
    /// What its visits have for their camera.
    std::string cameraName() const;
    /// The feed whose source it shows, if it isn't its own.
    const Feed* leader() const { return leader_; }

    /// Finds the feed that has an address open already, which is then followed. A null mode leaves its own as it is.
    void setLeaders(std::function<Feed*(const std::string&)> leaderFor) { leaderFor_ = std::move(leaderFor); }
    void open(const std::string& address, const QString& cameraMode = {});
    /// Shows what another feed plays, which can't be paused from here.
    void follow(Feed& leader);
    /// Fails without trying the address.
    void refuse(const std::string& address, const Error& reason);
    /// Leaves it with no source. `closed` is called after the last visits have been told.
    void close(const std::function<void()>& closed = [] {});
    void setPaused(bool paused);
    void seek(double seconds);
    /// Pauses a video, and moves it by that many frames.
    void step(int frames);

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

private:
    AnalysisSettings analysis() const;
    void leave(const std::function<void()>& closed);
    void showTrouble(const QString& message);
    void startIfReady();

    WatchService& watch_;
    const SharedAnalyzer& analyzer_;
    const ViewSettings& settings_;
    Presenter presenter_;
    const std::string camera_;
    std::function<Feed*(const std::string&)> leaderFor_;
    Feed* leader_ = nullptr;
    std::string address_;
    QString cameraMode_;
    std::optional<SourceInfo> source_;
    bool paused_ = false;
    bool ended_ = false;
    bool isInTrouble_ = false;
    std::optional<Error> refusal_;
    QString trouble_;
    QString loadFailure_;
    int closing_ = 0;            ///< sessions that are still ending
    ResultSink sink_;            ///< for the source that has yet to start
    Session* session_ = nullptr; ///< the watch's
    Jobs ofSource_;              ///< relays what is stale once the source has been left
    Jobs lasting_;
};

} // namespace mien
