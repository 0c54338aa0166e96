#pragma once

#include "ui/viewer/markers/marker_book.h"
#include "ui/viewer/timeline/chart_sheet.h"

#include <QAbstractScrollArea>

namespace mien {

/// The charts on screen. In a video a click or a drag seeks, and with Shift marks a range; live charts move along.
class Charts : public QAbstractScrollArea {
    Q_OBJECT

public:
    Charts(const FaceTable& table, MarkerBook& markers);

    /// `duration` is 0 if it isn't known.
    void setSource(bool isLive, double duration);
    void setSubjects(const std::vector<Subject>& subjects);
    void setCurves(const QStringList& keys);
    /// Brings the chart with that curve into sight.
    void scrollTo(const QString& key);
    /// The time of the frame on screen.
    void setTime(double seconds);
    /// Call when the table has changed. Redraws are throttled.
    void refresh();

    const ChartSheet::Content& content() const { return content_; }
    /// Where that time is in the viewport.
    double xOf(double seconds) { return sheet().xOf(seconds); }
    /// What the box beside the pointer says: the time, and the values of the lane there.
    std::vector<ChartSheet::Reading> readOutAt(QPointF place);

    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void seekRequested(double seconds);
    void stepRequested(int frames);

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const ChartSheet& sheet();
    int lanesTop() const;
    double whole() const;
    double frameTimeAt(double x);
    void invalidate();
    void showSpan(double from, double length);
    void zoomAt(double seconds, double factor);
    void paintReadOut(QPainter& painter, QPointF pointer);

    const FaceTable& table_;
    MarkerBook& markers_;
    ChartSheet::Content content_;
    double duration_ = 0;
    double time_ = 0;
    bool isZoomed_ = false;
    std::optional<QPointF> pointer_;
    std::optional<double> draggedFrom_; ///< the start of a range that is being drawn

    std::optional<ChartSheet> sheet_; ///< empty when out of date
    QPixmap lanes_;                   ///< without the cursors, markers and legends
    QTimer throttle_;
};

} // namespace mien
