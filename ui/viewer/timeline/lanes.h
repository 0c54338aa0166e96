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

/// A lane for each charted field, then head pose and eyes. A classifier with many classes shows those with the largest
/// total in `rows`.
std::vector<Lane> lanesFor(const Fields& fields, FaceRows rows);

/// The times at which blinks ended. They come from the running count, so dropped frames lose no blink.
std::vector<double> blinksIn(FaceRows rows);

/// `place` spans `from` to `to`, in seconds.
void paintLane(QPainter& painter, const QRectF& place, const Lane& lane, FaceRows rows, double from, double to);

} // namespace mien
