#pragma once

#include "ui/watch/attendance_model.h"

#include <QTableView>

namespace mien {

/// Its last column is a timeline of each day, under an axis of hours.
class AttendanceTable : public QTableView {
public:
    explicit AttendanceTable(AttendanceModel& model);
};

} // namespace mien
