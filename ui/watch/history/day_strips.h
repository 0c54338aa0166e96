#pragma once

#include "ui/watch/history/history_model.h"

#include <QWidget>

namespace mien {

/// One day from midnight to midnight, with a strip for each camera: its visits, outages and gaps.
class DayStrips : public QWidget {
    Q_OBJECT

public:
    explicit DayStrips(const HistoryModel& model);

    /// Marks the visit in this row of the model, or with -1 none.
    void setCurrent(int row);
    QSize sizeHint() const override;

Q_SIGNALS:
    /// With the row of the visit that is nearest to a click.
    void picked(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void follow();
    int pitch() const;
    QRectF stripOf(const std::string& camera) const;
    QRectF placeOf(const std::string& camera, double from, double to) const;
    void paintKey(QPainter& painter) const;

    const HistoryModel& model_;
    Day day_;
    std::vector<std::string> cameras_;
    int current_ = -1;
};

} // namespace mien
