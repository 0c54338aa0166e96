#pragma once

#include "ui/viewer/markers/marker_book.h"

class QAction;

namespace mien {

/// The commands that mark the frame on screen, and move between markers.
class MarkerActions : public QObject {
    Q_OBJECT

public:
    MarkerActions(Feed& feed, MarkerBook& book, QWidget* window);

    QAction* const mark;
    QAction* const startRange;
    QAction* const endRange;
    QAction* const editNote;
    QAction* const remove;
    QAction* const previous;
    QAction* const next;

    QList<QAction*> all() const { return {mark, startRange, endRange, editNote, remove, previous, next}; }

Q_SIGNALS:
    void announced(const QString& message);
    /// The user has begun to mark, and will want to see the list.
    void used();

private:
    double now() const;
    void finishRange();
    void removeChosen();
    void goToNeighbour(bool isForwards);
    void showState();

    Feed& feed_;
    MarkerBook& book_;
    QWidget* window_;
};

} // namespace mien
