#pragma once

#include "ui/watch/visit_actions.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace mien {

/// A timeline of who is and was in view, with its corrections, its export, and a note of what is kept.
class VisitsPanel : public QWidget {
    Q_OBJECT

public:
    /// The actions get buttons.
    VisitsPanel(Feed& feed, GalleryService& gallery, ViewSettings& settings, VisitsModel& visits,
                Corrections& corrections, QAction* undo, QAction* attendance, QAction* keeping);

Q_SIGNALS:
    /// Lists the camera visits that were written to a file.
    void exported(const std::vector<mien::StoredVisit>& visits);

private:
    void askToExport();
    QLayout* createCorrections(QAction* undo);
    QLayout* createKeepingNote(QAction* keeping);
    const VisitsModel::Row* selected() const;
    void showState();

    Feed& feed_;
    GalleryService& gallery_;
    VisitsModel& visits_;
    QComboBox* which_;
    RowList* list_;
    VisitActions* actions_;
    QPushButton* export_;
    QLabel* status_;
    Jobs jobs_;
};

} // namespace mien
