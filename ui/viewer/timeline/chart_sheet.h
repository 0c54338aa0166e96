#pragma once

#include "ui/viewer/timeline/lanes.h"
#include "ui/viewer/timeline/subjects.h"
#include "vision/study/markers.h"

#include <QCoreApplication>
#include <QFontMetrics>
#include <QPalette>

namespace mien {

/// Lays out and paints the charts of a span of time, for the screen and for files alike. With two people, each lane
/// shows one above the other. It paints in two parts: a ruler with the markers, and under it the lanes.
class ChartSheet {
    Q_DECLARE_TR_FUNCTIONS(ChartSheet)

public:
    struct Content {
        std::vector<Subject> subjects = {};
        QStringList curves = {};
        double from = 0; ///< seconds
        double length = 1;
        bool isLive = false;
    };

    /// The lanes fill `size`, or exceed its height if they would be too low to read.
    ChartSheet(const FaceTable& table, Content content, QSize size, const QFont& font, QPalette palette);

    static int rulerHeight(const QFontMetrics& metrics) { return 2 * metrics.height() + 8; }
    static int leastLaneHeight(const QFontMetrics& metrics) { return 6 * metrics.height(); }
    int lanesHeight() const { return pitch_ * static_cast<int>(strips_.size()); }

    /// Where the first lane with that curve starts.
    std::optional<int> topOf(const QString& key) const;
    double xOf(double seconds) const;
    double timeAt(double x) const;
    bool isOverTime(double x) const { return x >= left_ && x <= right_; }

    /// `chosen` is highlighted.
    void paintRuler(QPainter& painter, const Markers& markers, const std::optional<Marker>& chosen) const;
    /// The next three take y from the top of the first lane.
    void paintLanes(QPainter& painter) const;
    /// With `seconds`, each curve's value then is given.
    void paintLegends(QPainter& painter, std::optional<double> seconds) const;
    void paintMarker(QPainter& painter, const Marker& marker, bool isChosen) const;
    void paintCursor(QPainter& painter, double seconds, const QColor& colour, double width) const;

    struct Reading {
        QColor colour;
        QString text;
    };
    /// The values at that time, in the lane at that height.
    std::vector<Reading> readingsAt(double seconds, double y) const;

private:
    struct Strip {
        Lane lane;
        Subject subject;
        int blinks = 0;
    };

    QRectF placeOf(std::size_t strip) const;
    std::vector<double> ticks() const;
    const FaceRow* rowAt(const Strip& strip, double seconds) const;
    void paintScale(QPainter& painter, const QRectF& place, const Lane& lane) const;
    void paintLegend(QPainter& painter, std::size_t index, std::optional<double> seconds) const;

    const FaceTable& table_;
    Content content_;
    QFont font_;
    QFontMetrics metrics_;
    QPalette palette_;
    int left_; ///< of the plots
    int right_;
    int pitch_ = 0;
    std::vector<Strip> strips_;
};

} // namespace mien
