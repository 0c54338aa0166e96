#pragma once

#include "vision/watch/visits/attendance.h"

#include <QAbstractTableModel>

namespace mien {

/// One row for each day and person.
class AttendanceModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Date, Name, First, Last, InView, Timeline };

    struct Record {
        std::vector<Attendance> days;
        std::vector<StoredVisit> outages;
        std::vector<Period> gaps = {}; ///< in which Mien watched no camera
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setRecord(Record record);
    /// Shows only people whose name contains `text`, ignoring case.
    void setSearch(const QString& text);

    const Attendance& at(int row) const { return record_.days[shown_.at(row)]; }
    const std::vector<StoredVisit>& outages() const { return record_.outages; }
    const std::vector<Period>& gaps() const { return record_.gaps; }
    int countPeople() const;
    /// The visible rows, ordered by day.
    std::string csv() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : Timeline + 1; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void select();
    double sortKeyOf(const Attendance& entry, const std::map<PersonId, int>& ranks) const;

    Record record_;
    std::vector<std::size_t> shown_;
    QString search_;
    int sortColumn_ = Date;
    Qt::SortOrder sortOrder_ = Qt::DescendingOrder;
};

/// The local wall-clock time of the Unix time `seconds`, in hours from 0 to 24.
double hourOnClock(const Day& day, double seconds);

} // namespace mien
