#pragma once

#include "vision/faces/face.h"

#include <QColor>
#include <QTransform>

class QPainter;

namespace mien {

/// A lit net of fine lines, with the lips, brows, lids and irises picked out. `unit` is the width of an ordinary line.
void paintMesh(QPainter& painter, const Face& face, const QTransform& toView, const QColor& colour, qreal unit);

/// Adds a Catmull-Rom curve through the points.
void addCurve(QPainterPath& path, const QPolygonF& points);

} // namespace mien
