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

    /// While off, nothing is computed or kept, except a video's finished table.
    void setGathering(bool on);

    const FaceTable& table() const { return table_; }
    bool isPassing() const { return isPassing_; }
    /// Why a video's table stops short, if it does.
    const QString& trouble() const { return trouble_; }

    /// Returns a function for any thread, which writes the CSV of `mien analyze --csv --eyes` and returns any warning.
    /// It analyses a video again if the table is incomplete, or if the gallery or the settings have changed.
    std::function<std::optional<Error>(std::ostream&, const Progress&)> csvWriter() const;

Q_SIGNALS:
    void changed();
    /// The table has been emptied, so earlier track numbers are void.
    void restarted();

private:
    AnalysisSettings wantedSettings() const;
    void restart();
    void startPass();
    void take(const std::vector<FrameResult>& results);
    void keepLive(const ViewFramePtr& frame);

    Feed& feed_;
    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    ViewSettings& settings_;
    FaceTable table_;
    AnalysisSettings passSettings_;
    bool isGathering_ = false;
    bool isPassing_ = false;
    bool isWhole_ = false;
    QString trouble_;
    Jobs jobs_;
};

} // namespace mien
