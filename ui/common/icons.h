#pragma once

#include <QIcon>

// An icon's name is that of an SVG file in resources/icons, since many desktops' themes lack these icons.
namespace mien {

void drawIcon(QPainter& painter, const QString& name, const QRectF& place, const QColor& colour);

/// Drawn in the palette's text colour, which Qt's own SVG icons don't follow.
QIcon iconOf(const QString& name);

} // namespace mien
