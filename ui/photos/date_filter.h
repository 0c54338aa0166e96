#pragma once

#include "vision/library/album.h"

#include <QWidget>

class QCheckBox;
class QDateEdit;

namespace mien {

/// A check box that opens a range of days.
class DateFilter : public QWidget {
    Q_OBJECT

public:
    DateFilter();

    DateRange range() const;
    /// While the filter is off, its days follow the album's first and last photo.
    void follow(const Album& album);
    void switchOff();

Q_SIGNALS:
    void changed();

private:
    QCheckBox* isOn_;
    QDateEdit* from_;
    QDateEdit* to_;
};

} // namespace mien
