#pragma once

#include "ui/viewer/markers/marker_actions.h"
#include "ui/viewer/timeline/subjects.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;
class QTreeWidget;

namespace mien {

/// A video's markers and their notes, with the summary of the chosen range or of the whole.
class SummaryPanel : public QWidget {
    Q_OBJECT

public:
    SummaryPanel(Feed& feed, const FaceHistory& history, const Subjects& subjects, MarkerBook& book,
                 const MarkerActions& actions, QAction* exportSummary);

    /// Gives the keyboard to the chosen marker's note. Without one, it first marks the frame on screen.
    void editNote();

Q_SIGNALS:
    /// The user has finished a note with Return.
    void noteFinished();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void saveNote();
    void showMarkers();
    void showSummary();

    Feed& feed_;
    const FaceHistory& history_;
    const Subjects& subjects_;
    MarkerBook& book_;
    QListWidget* list_;
    QLineEdit* note_;
    QLabel* hint_;
    QTreeWidget* summary_;
    Markers listed_;
    std::optional<Marker> noted_; ///< whose note is in the field
    QTimer throttle_;
};

} // namespace mien
