#pragma once

#include "vision/study/face_row.h"

#include <QColor>
#include <QString>

#include <functional>
#include <span>

class QPainter;

namespace mien {

/// One chart of the timeline.
struct Lane {
    struct Series {
        QString name;
        QColor colour;
        std::function<float(const FaceRow&)> value;
    };
    enum class Kind {
        Stacked, ///< shares of a whole
        Lines,
        Dips, ///< a pixel shows its lowest value, so that a blink isn't averaged away
    };

    QString title;
    Kind kind;
    float least;
    float most;
    std::function<bool(const FaceRow&)> isKnown;
    std::function<QString(float)> text;
    std::vector<Series> series;
};

using FaceRows = std::span<const FaceRow* const>;

/// The fields that have a chart, the head's pose, and the eyes. Of a classifier's many classes, those that weigh most
/// in `rows`.
std::vector<Lane> lanesFor(const Fields& fields, FaceRows rows);

/// The times at which blinks ended. They are read from the count, so frames that were never painted lose none.
std::vector<double> blinksIn(FaceRows rows);

/// `place` spans the times from `from` to `to`.
void paintLane(QPainter& painter, const QRectF& place, const Lane& lane, FaceRows rows, double from, double to);

} // namespace mien
