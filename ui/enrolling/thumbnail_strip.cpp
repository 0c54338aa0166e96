#include "ui/enrolling/thumbnail_strip.h"

#include "ui/common/icons.h"
#include "ui/common/images.h"
#include "ui/common/painting.h"

#include <QPainter>
#include <QTextDocument>

namespace mien {

ThumbnailStrip::ThumbnailStrip(int side, int rowsShown, const QString& accessibleName) {
    setAccessibleName(accessibleName);
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setIconSize({side, side});
    setSpacing(2);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedHeight(rowsShown * (side + 10) + 2 * frameWidth() + 2);
}

QListWidgetItem* ThumbnailStrip::add(const QImage& picture, const QString& description, bool isMarked) {
    QPixmap rounded(iconSize() * devicePixelRatioF());
    rounded.setDevicePixelRatio(devicePixelRatioF());
    rounded.fill(Qt::transparent);
    QPainter painter(&rounded);
    painter.setPen(palette().color(QPalette::Text));
    drawThumbnail(painter, QRect({}, iconSize()), picture);
    if (constexpr int side = 22; isMarked) {
        const QRectF sign(iconSize().width() - side, iconSize().height() - side, side, side);
        paintPatch(painter, sign, warningColour);
        drawIcon(painter, "warning", sign.adjusted(3, 3, -3, -3), Qt::white);
    }
    painter.end();

    QIcon icon(rounded);
    icon.addPixmap(rounded, QIcon::Selected);
    auto* item = new QListWidgetItem(this);
    item->setIcon(icon);
    item->setSizeHint(iconSize() + QSize(6, 6));
    item->setToolTip(Qt::convertFromPlainText(description, Qt::WhiteSpaceNormal));
    item->setData(Qt::AccessibleTextRole, description);
    return item;
}

} // namespace mien
