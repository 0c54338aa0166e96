#pragma once

#include "ui/watch/corrections.h"

#include <QWidget>

class QComboBox;

namespace mien {

class RowList;

/// A timeline of who is and was in view, with its corrections, its export, and a note of what is kept.
class VisitsPanel : public QWidget {
    Q_OBJECT

public:
    /// The actions get buttons.
    VisitsPanel(Feed& feed, GalleryService& gallery, ViewSettings& settings, VisitsModel& visits,
                Corrections& corrections, QAction* undo, QAction* attendance, QAction* keeping);

Q_SIGNALS:
    /// These visits of the cameras were written to a file.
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
    Corrections& corrections_;
    QComboBox* which_;
    RowList* list_;
    QAction* name_;
    QAction* disown_;
    QWidget* export_ = nullptr;
    Jobs jobs_;
};

} // namespace mien
