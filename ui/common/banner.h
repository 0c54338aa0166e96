#pragma once

#include <QPainter>
#include <QWidget>

namespace mien {

constexpr QColor pictureBackdrop(0x11, 0x13, 0x17);
constexpr QColor noticeColour(0x1E, 0x4E, 0x80, 235);

/// White text on a rounded patch, over a view of a picture: at its top, or in its middle.
inline void paintBanner(QPainter& painter, const QWidget& view, const QString& text, const QColor& colour,
                        bool centred) {
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const QMargins padding(14, 8, 14, 8);
    QRect place =
        view.fontMetrics().boundingRect(QRect(0, 0, std::min(view.width() - 60, 600), view.height()), flags, text);
    place.moveCenter(view.rect().center());
    if (!centred)
        place.moveTop(20);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(place + padding, 6, 6);
    painter.setFont(view.font());
    painter.setPen(Qt::white);
    painter.drawText(place, flags, text);
}

} // namespace mien
