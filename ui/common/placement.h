#pragma once

#include <QDialog>
#include <QScreen>

#include <algorithm>
#include <array>

namespace mien {

/// Opens `dialog` beside `part`, in screen coordinates, or where it covers least of it. Wayland ignores the position.
inline void openClearOf(QDialog& dialog, const QRect& part) {
    if (!part.isEmpty()) {
        dialog.adjustSize();
        constexpr int gap = 16;
        const QSize size = dialog.size() + QSize(0, 2 * dialog.fontMetrics().height()); // with its title bar
        const QRect room = dialog.parentWidget()->screen()->availableGeometry();
        const QPoint centred = part.center() - QPoint(size.width(), size.height()) / 2;
        std::array corners{
            QPoint(part.right() + gap, centred.y()), QPoint(part.left() - gap - size.width(), centred.y()),
            QPoint(centred.x(), part.bottom() + gap), QPoint(centred.x(), part.top() - gap - size.height())};
        for (QPoint& corner : corners)
            corner = {std::max(std::min(corner.x(), room.right() + 1 - size.width()), room.left()),
                      std::max(std::min(corner.y(), room.bottom() + 1 - size.height()), room.top())};
        dialog.move(*std::ranges::min_element(corners, {}, [&](QPoint corner) {
            const QRect covered = QRect(corner, size) & part;
            return covered.width() * covered.height();
        }));
    }
    dialog.open();
}

} // namespace mien
