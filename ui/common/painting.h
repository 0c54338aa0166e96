#pragma once

#include <QPainter>
#include <QWidget>

namespace mien {

constexpr QColor pictureBackdrop(0x11, 0x13, 0x17);
constexpr QColor warningColour(0xE0, 0x7B, 0x1A);
constexpr QColor printColour(0xD9, 0x46, 0x8F);
constexpr QColor noticeColour(0x1E, 0x4E, 0x80, 235);

inline QColor withAlpha(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

/// For a time in which Mien wasn't watching.
inline QBrush gapBrush(const QPalette& palette) {
    return {withAlpha(palette.color(QPalette::Text), 90), Qt::BDiagPattern};
}

/// A rounded rectangle whose edge stays inside `place`.
inline void paintPatch(QPainter& painter, const QRectF& place, const QBrush& fill, const QPen& edge = Qt::NoPen,
                       qreal radius = 6) {
    const qreal inset = edge.style() == Qt::NoPen ? 0 : edge.widthF() / 2;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge);
    painter.setBrush(fill);
    painter.drawRoundedRect(place.adjusted(inset, inset, -inset, -inset), radius, radius);
    painter.restore();
}

/// White text on a rounded patch, at the top of `view` or in its centre.
inline void paintBanner(QPainter& painter, const QWidget& view, const QString& text, const QColor& colour,
                        bool centred) {
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const QMargins padding(14, 8, 14, 8);
    QRect place =
        view.fontMetrics().boundingRect(QRect(0, 0, std::min(view.width() - 60, 600), view.height()), flags, text);
    place.moveCenter(view.rect().center());
    if (!centred)
        place.moveTop(20);
    paintPatch(painter, place + padding, colour);
    painter.setFont(view.font());
    painter.setPen(Qt::white);
    painter.drawText(place, flags, text);
}

} // namespace mien
