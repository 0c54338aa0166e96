#pragma once

#include "ui/playback/feed.h"
#include "ui/services/gallery_service.h"
#include "ui/services/shared_analyzer.h"
#include "ui/services/view_settings.h"
#include "vision/study/face_table.h"

namespace mien {

/// The table of what the window plays: all of a video, from a pass of its own in the background, or the last minutes of
/// a live source.
class FaceHistory : public QObject {
    Q_OBJECT

public:
    static constexpr double liveSeconds = 600;

    FaceHistory(Feed& feed, const SharedAnalyzer& analyzer, GalleryService& gallery, ViewSettings& settings);

    /// While it is off, nothing is computed or kept, but for a video's table that is whole.
    void setGathering(bool on);

    const FaceTable& table() const { return table_; }
    bool isPassing() const { return isPassing_; }
    /// Why a video's table stops short, if it does.
    const QString& trouble() const { return trouble_; }

    /// Work for any thread that writes the rows as `mien analyze --csv --eyes` does, and returns a warning or nothing.
    /// It goes through a video again if the table isn't whole, or if the gallery or the settings have changed.
    std::function<std::optional<Error>(std::ostream&, const Progress&)> csvWriter() const;

Q_SIGNALS:
    void changed();
    /// It is empty again, and its tracks will be others.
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
    AnalysisSettings ofPass_;
    bool isGathering_ = false;
    bool isPassing_ = false;
    bool isWhole_ = false;
    QString trouble_;
    Jobs jobs_;
};

} // namespace mien
