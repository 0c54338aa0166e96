#pragma once

#include <QIcon>

// Each name is that of a file in resources/icons. Many desktops have no icon theme with these.
namespace mien {

void drawIcon(QPainter& painter, const QString& name, const QRectF& place, const QColor& colour);

/// In the palette's text colour, which Qt's own SVG icons don't follow.
QIcon iconOf(const QString& name);

} // namespace mien
