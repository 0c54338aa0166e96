#pragma once

#include "ui/playback/face_choice.h"
#include "ui/services/preferences.h"
#include "ui/viewer/timeline/face_history.h"
#include "vision/base/destination.h"

#include <QTimer>
#include <QWidget>

class QLabel;

namespace mien {

class Charts;

/// The charts of the chosen face, or else of the largest, with the export of every face's table.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(Feed& feed, FaceChoice& choice, const SharedAnalyzer& analyzer, GalleryService& gallery,
             ViewSettings& settings, Preferences& preferences);

    const FaceHistory& history() const { return history_; }

    /// Whether the timeline is wanted. Videos and live sources each remember their own answer.
    QAction* const shown;
    QAction* const exportTable;

private:
    bool isLive() const { return feed_.source() && feed_.source()->isLive(); }
    bool& isWanted() { return isLive() ? preferences_.chartsLive : preferences_.chartsVideos; }
    void showSource();
    void followChoice();
    void showStatus();
    void save(const Destination& destination);

    Feed& feed_;
    FaceChoice& choice_;
    GalleryService& gallery_;
    ViewSettings& settings_;
    Preferences& preferences_;
    FaceHistory history_;
    Charts* charts_;
    QLabel* title_;
    QLabel* status_;
    std::optional<int>
        track_; ///< a track of the table; in a video, the table and the screen number their tracks differently
    std::optional<int> chartedNumber_; ///< the on-screen number of the face last matched to `track_`
    QTimer throttle_;
};

} // namespace mien
