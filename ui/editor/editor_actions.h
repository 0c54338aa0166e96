#pragma once

#include "ui/editor/cover_canvas.h"

class QAction;
class QMenu;
class QUndoGroup;

namespace mien {

class TracksModel;

/// The menu commands that edit and navigate a plan. Everything that the mouse can do has a command.
class EditorActions : public QObject {
    Q_OBJECT

public:
    /// The keys that other controls need too, such as the arrows, work only in `views`. Those that adjust a box
    /// work only in the canvas and the timeline, since in a list they select.
    EditorActions(Preview& preview, CoverCanvas& canvas, const TracksModel& tracks, const QList<QWidget*>& views,
                  QWidget* window);

    QMenu* const editMenu;
    QMenu* const viewMenu;
    QMenu* const goMenu;
    QAction* undo = nullptr;
    QAction* redo = nullptr;
    QAction* toggle = nullptr;
    QAction* confirm = nullptr;
    QAction* remove = nullptr;
    QAction* addBox = nullptr;
    QAction* peek = nullptr;
    QAction* play = nullptr;
    QAction* frameBack = nullptr;
    QAction* frameOn = nullptr;
    QAction* sound = nullptr;

Q_SIGNALS:
    /// Asks to track the chosen box again, from the current frame.
    void followingAsked();
    /// Asks to show or hide the chosen track's person in all tracks and files.
    void personChosen(bool isVisible);
    void announced(const QString& message);

private:
    enum class Needs { Document, Video, Track, Face, Tracks, Unconfirmed, TrackInVideo, DrawnInVideo, Box, Draft };

    QAction* add(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, Needs needs,
                 const std::function<void()>& act);
    void createEditMenu();
    void addSelectionCommands();
    void addBoxCommands();
    void createViewMenu();
    std::set<int> tracksWhere(const std::function<bool(const CoverTrack&)>& holds) const;
    /// Whether `holds` for any selected track.
    bool isAnySelected(const std::function<bool(const CoverTrack&)>& holds) const;
    void removeSelected();
    void createGoMenu();
    void selectNeighbour(int rows);
    void goToKeyFrame(int direction);
    void showState();

    Preview& preview_;
    CoverCanvas& canvas_;
    const TracksModel& tracks_;
    QList<QWidget*> views_;
    QUndoGroup* histories_;
    std::vector<std::pair<QAction*, Needs>> needs_;
};

} // namespace mien
