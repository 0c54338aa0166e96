#pragma once

#include "ui/editor/preview.h"

#include <QAbstractScrollArea>

namespace mien {

/// When each track is in the picture, under a ruler. A click goes to that time, and chooses the track there.
class TrackTimeline : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TrackTimeline(Preview& preview);

    QSize sizeHint() const override;
    /// In viewport coordinates.
    double xOf(double seconds) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void assignLanes();
    void showSelected();
    int rulerHeight() const { return fontMetrics().height() + 4; }
    QRectF barOf(int track, double from, double to) const;
    void paintRuler(QPainter& painter) const;

    Preview& preview_;
    std::map<int, int> lanes_; ///< each track's lane; tracks that don't overlap in time share a lane
    int laneCount_ = 0;
};

} // namespace mien
