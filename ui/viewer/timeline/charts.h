#pragma once

#include "ui/viewer/timeline/lanes.h"
#include "vision/study/face_table.h"

#include <QTimer>
#include <QWidget>

namespace mien {

/// One person's lanes over a time axis. In a video, a click or a drag seeks; live charts scroll. The wheel zooms.
class Charts : public QWidget {
    Q_OBJECT

public:
    explicit Charts(const FaceTable& table);

    /// `duration` is 0 if it isn't known.
    void setSource(bool isLive, double duration);
    const std::set<int>& tracks() const { return tracks_; }
    void setTracks(std::set<int> tracks);
    /// The time of the frame on screen.
    void setTime(double seconds);
    /// Call when the table has changed. Redraws are throttled.
    void refresh();

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {320, 8 * fontMetrics().height()}; }

Q_SIGNALS:
    void seekRequested(double seconds);
    void stepRequested(int frames);

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double whole() const;
    void showSpan(double from, double length);
    void zoomAt(double seconds, double factor);
    double xOf(double seconds) const;
    double timeAt(double x) const;
    QRectF placeOf(std::size_t lane) const;
    void redraw();
    void paintRuler(QPainter& painter) const;
    void paintLegend(QPainter& painter, std::size_t index, const FaceRow* row) const;

    const FaceTable& table_;
    std::set<int> tracks_;
    bool isLive_ = false;
    double duration_ = 0;
    double time_ = 0;
    double from_ = 0;
    double length_ = 1;
    bool isZoomed_ = false;

    std::vector<Lane> lanes_;
    int blinks_ = 0;
    QPixmap drawn_; ///< all but the cursor and the legends; null when out of date
    QTimer throttle_;
};

} // namespace mien
