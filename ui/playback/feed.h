#pragma once

#include "ui/playback/presenter.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/watch_service.h"

namespace mien {

/// Plays one source at a time through the watch, and owns its presenter. Sources open and close in the background; only
/// the destructor waits.
class Feed : public QObject {
    Q_OBJECT

public:
    /// `camera` is a saved camera's name.
    Feed(WatchService& watch, const SharedAnalyzer& analyzer, const ViewSettings& settings, std::string camera = {});
    ~Feed() override;

    Presenter& presenter() { return presenter_; }
    const Presenter& presenter() const { return presenter_; }

    /// Raw bytes, since a file's name need not be UTF-8.
    const std::string& address() const { return address_; }
    const QString& cameraMode() const { return cameraMode_; }
    /// Nothing until the source has opened.
    const std::optional<SourceInfo>& source() const { return source_; }
    bool isPaused() const { return paused_; }
    bool hasEnded() const { return ended_; }
    /// Whether the source is unreachable for now, or has failed for good.
    bool isInTrouble() const { return isInTrouble_; }

    const QString& trouble() const { return trouble_; }
    /// The camera name under which visits are logged.
    std::string cameraName() const;
    /// The feed that this one follows, or null.
    const Feed* leader() const { return leader_; }

    /// `leaderFor` finds a feed that already has an address open. `open` then follows that feed, and changes its camera
    /// mode unless `cameraMode` is null.
    void setLeaders(std::function<Feed*(const std::string&)> leaderFor) { leaderFor_ = std::move(leaderFor); }
    void open(const std::string& address, const QString& cameraMode = {});
    /// Shows what another feed plays, which can't be paused from here.
    void follow(Feed& leader);
    /// Fails without trying the address.
    void refuse(const std::string& address, const Error& reason);
    /// Closes the source. `closed` is called after its last visits have been emitted.
    void close(const std::function<void()>& closed = [] {});
    void setPaused(bool paused);
    void seek(double seconds);
    /// Pauses a video and steps through it; a negative count goes back.
    void step(int frames);

    void setFraming(const Framing& framing);
    /// Takes effect when a source is next opened.
    void setLogsVisits(bool logs) { logsVisits_ = logs; }

    /// Of a video. Each starts at 1.
    double speed() const { return speed_; }
    void setSpeed(double speed);
    void setPlaysSound(bool plays);

    /// While nobody wants the picture, the source rests unless its visits are logged or it is charted: a video pauses,
    /// and a live source is closed until it is wanted again.
    void setWanted(bool isWanted);
    bool isResting() const { return isResting_; }
    /// A live source that is charted also gets the mesh, for its pose and movements.
    void setCharted(bool isCharted);

Q_SIGNALS:
    /// `source` has changed: first to nothing, and again when the new one is open.
    void sourceChanged();
    void pausedChanged();
    void speedChanged();
    void soundFailed(const QString& message);
    /// Empty when all is well again.
    void troubleChanged(const QString& message);
    /// The source has failed for good. Emitted after `troubleChanged`.
    void failed(const mien::Error& error);
    /// About content of a file that is not shown.
    void warned(const QString& message);
    /// A camera's picture needs that many more clockwise quarter turns.
    void misturned(int quarterTurns);
    /// A closed source's last visits still arrive, before the next source opens.
    void visitsUpdated(const mien::VisitUpdate& update);

private:
    AnalysisSettings analysis() const;
    bool isCameraOrStream() const;
    void closeSource(const std::function<void()>& closed);
    void closeSession(const std::function<void()>& closed);
    void showTrouble(const QString& message);
    void startIfReady();
    void configure();
    void restIfUnused();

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
    Framing framing_;
    bool logsVisits_ = true;
    bool paused_ = false;
    bool ended_ = false;
    double speed_ = 1;
    bool playsSound_ = false;
    bool isWanted_ = true;
    bool isResting_ = false;
    bool isCharted_ = false;
    bool isInTrouble_ = false;
    std::optional<Error> refusal_;
    QString trouble_;
    QString loadFailure_;
    int closing_ = 0;            ///< sessions that are still ending
    ResultSink sink_;            ///< for the source that has yet to start
    Session* session_ = nullptr; ///< owned by the watch
    Jobs sourceEvents_;          ///< cancelled when the source is closed
    Jobs lastingEvents_;
};

} // namespace mien
