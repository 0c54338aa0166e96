#pragma once

#include "ui/watch/attendance_model.h"

#include <QTableView>

namespace mien {

/// The attendance table, whose last column is a timeline of each day under an hour axis.
class AttendanceTable : public QTableView {
public:
    explicit AttendanceTable(AttendanceModel& model);
};

} // namespace mien
