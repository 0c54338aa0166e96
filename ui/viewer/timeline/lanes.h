#pragma once

#include "vision/study/face_row.h"

#include <QColor>
#include <QStringList>

#include <functional>
#include <span>

class QPainter;

namespace mien {

/// One chart of the timeline.
struct Lane {
    struct Series {
        QString key; ///< by which it is chosen, and stored in the preferences; a stacked lane's series share one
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
    QString unit; ///< says what the scale measures, where its sign doesn't
    Kind kind;
    float least; ///< a scale about 0 grows to fit its curves
    float most;
    std::function<bool(const FaceRow&)> isKnown;
    std::function<QString(float)> text;
    std::vector<Series> series;
};

using FaceRows = std::span<const FaceRow* const>;

/// Every curve that can be charted. A classifier with many classes shows those with the largest total in `rows`.
std::vector<Lane> allLanes(const Fields& fields, FaceRows rows = {});

/// Only the curves that have these keys, on scales that fit `rows`.
std::vector<Lane> chosenLanes(const Fields& fields, FaceRows rows, const QStringList& keys);

/// `place` spans `from` to `to`, in seconds.
void paintLane(QPainter& painter, const QRectF& place, const Lane& lane, FaceRows rows, double from, double to);

} // namespace mien
