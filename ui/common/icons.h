#pragma once

#include <QIcon>

namespace mien {

enum class Symbol { Camera, Open, Person, AddPerson, Blur, Snapshot, Record, Layers, FullScreen, Panel, Play, Pause };

void drawSymbol(QPainter& painter, Symbol symbol, const QRectF& place, const QColor& colour);

/// A line icon in the palette's text colour, sharp at any scale. Many desktops have no icon theme with these.
QIcon iconOf(Symbol symbol);

} // namespace mien
