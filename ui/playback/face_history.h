#pragma once

#include "ui/playback/feed.h"
#include "ui/services/gallery_service.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/view_settings.h"
#include "vision/study/face_table.h"

namespace mien {

/// The face table of the playing source: a whole video, analysed by a separate background pass, or the last minutes of
/// a live source.
class FaceHistory : public QObject {
    Q_OBJECT

public:
    static constexpr double liveSeconds = 600;

    FaceHistory(Feed& feed, const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings);

    /// Whether the charts are wanted. If not, a live source's faces aren't kept, and a video is analysed only for its
    /// track numbers and visits.
    void setCharted(bool on);
    /// Whether a video's table has all the analyses.
    bool isDetailed() const { return passSettings_.analyses == Analyses::forStudy(); }

    const FaceTable& table() const { return table_; }
    bool isPassing() const { return isPassing_; }
    /// Such as "Analysing… 40%", or why a video's table stops short. Empty if it is whole.
    QString status() const;
    const QString& trouble() const { return trouble_; }

    /// A video's track has this plus its number as the id of its visit, by which the user's corrections reach it.
    std::int64_t firstVisitId() const { return firstVisitId_; }
    /// Empty for a stranger.
    QString nameOf(const std::set<int>& tracks) const;
    /// The table's track for a face of the frame on screen, if that is known yet.
    std::optional<int> trackOf(const Face& face) const;

    /// Returns a function for any thread, which writes the CSV of `mien analyze --csv --eyes --mesh` and returns any
    /// warning. It analyses a video again if the table is incomplete, or if the gallery or the settings have changed.
    std::function<std::optional<Error>(std::ostream&, const Progress&)> csvWriter() const;

Q_SIGNALS:
    void changed();
    /// The table has been emptied, so earlier track numbers are void.
    void restarted();

private:
    bool isOfVideo() const;
    AnalysisSettings wantedSettings() const;
    void restart();
    void followSettings();
    std::vector<int> numbersFor(const FrameResult& result);
    void startPass();
    void take(const std::vector<FrameResult>& results);
    void keepLive(const ViewFramePtr& frame);

    Feed& feed_;
    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    ViewSettings& settings_;
    FaceTable table_;
    AnalysisSettings passSettings_;
    AnalysisSettings named_; ///< has the matcher by which the tracks are named
    /// The tracks on screen depend on where the video was wound to. This maps them to the table's.
    std::map<int, int> numbers_;
    std::int64_t firstVisitId_ = 0;
    double numberedSeconds_ = 0;
    bool isCharted_ = false;
    bool isPassing_ = false;
    bool isWhole_ = false;
    QString trouble_;
    Jobs jobs_;
};

} // namespace mien
