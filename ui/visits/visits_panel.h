#pragma once

#include "ui/visits/corrections.h"

#include <QWidget>

class QComboBox;

namespace mien {

class RowList;

/// A timeline of who is and was in view, with its corrections, its export, and the choices of what is kept.
class VisitsPanel : public QWidget {
    Q_OBJECT

public:
    /// The actions get buttons.
    VisitsPanel(ViewerParts& parts, VisitsModel& visits, Corrections& corrections, QAction* undo, QAction* attendance);

private:
    QLayout* createCorrections(QAction* undo);
    QLayout* createKeeping();
    /// `none` is the text for 0 days.
    QComboBox* createRetention(const QString& none, const std::set<int>& usual, int GalleryState::*current,
                               void (Gallery::*set)(int), const QString& question);
    const VisitsModel::Row* selected() const;
    void showState();

    ViewerParts& parts_;
    VisitsModel& visits_;
    Corrections& corrections_;
    QComboBox* which_;
    RowList* list_;
    QAction* name_;
    QAction* disown_;
    QWidget* export_ = nullptr;
    SerialPool pool_;
};

} // namespace mien
