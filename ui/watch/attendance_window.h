#pragma once

#include "ui/watch/attendance_model.h"
#include "ui/watch/visits_model.h"

#include <QDialog>

class QComboBox;
class QDateEdit;
class QLabel;
class QTableView;

namespace mien {

/// Who came on which days, from the kept visits and those of this run. It needs no camera.
class AttendanceWindow : public QDialog {
    Q_OBJECT

public:
    AttendanceWindow(GalleryService& gallery, const VisitsModel& visits, QWidget* parent);

private:
    void followPreset();
    void reload();
    void summarise();

    GalleryService& gallery_;
    const VisitsModel& visits_;
    AttendanceModel* model_;
    QComboBox* preset_;
    QDateEdit* from_;
    QDateEdit* to_;
    QTableView* table_;
    QLabel* summary_;
    std::size_t loadedDays_ = 0;
    bool isLoading_ = false;
    bool isStale_ = false;
    Jobs jobs_;
};

} // namespace mien
