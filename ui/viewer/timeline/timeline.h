#pragma once

#include "ui/services/preferences.h"
#include "ui/viewer/timeline/study_export.h"

#include <QWidget>

class QLabel;
class QMenu;
class QToolButton;

namespace mien {

/// The charts under the picture, with the choice of people and curves, the marking buttons and the exports.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(Feed& feed, FaceHistory& history, Subjects& subjects, MarkerBook& markers, GalleryService& gallery,
             Preferences& preferences);

    /// Adds buttons to the heading.
    void addTools(const QList<QAction*>& actions);
    const StudyExport& exports() const { return *exports_; }

    /// Whether the timeline is wanted. Videos and live sources each remember their own answer.
    QAction* const shown;
    QMenu* const exportMenu;

private:
    bool isLive() const { return feed_.source() && feed_.source()->isLive(); }
    bool& isWanted() { return isLive() ? preferences_.chartsLive : preferences_.chartsVideos; }
    void listPeople(QMenu& menu);
    void listCurves(QMenu& menu);
    void showSource();
    void showSubjects();
    void showStatus();

    Feed& feed_;
    FaceHistory& history_;
    Subjects& subjects_;
    Preferences& preferences_;
    Charts* charts_;
    StudyExport* exports_;
    QToolButton* people_ = nullptr;
    QLabel* status_;
    QLayout* tools_;
};

} // namespace mien
