#include "ui/watch/history/visit_card.h"

#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/watch/visits_model.h"

namespace mien {

QSize VisitCard::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    return QSize(21, 7) * option.fontMetrics.height();
}

void VisitCard::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    const QColor ink = option.palette.color(QPalette::Text);
    const QColor accent = option.palette.color(QPalette::Active, QPalette::Highlight);
    const QRect card = option.rect.adjusted(4, 4, -4, -4);
    painter->save();
    paintPatch(*painter, card, isSelected ? withAlpha(accent, 36) : withAlpha(ink, 10),
               isSelected ? QPen(accent, 2) : QPen(withAlpha(ink, 30)), 8);
    const QRect picture(card.topLeft() + QPoint(6, 6), QSize(card.height() - 12, card.height() - 12));
    painter->setPen(ink);
    drawThumbnail(*painter, picture, index.data(RowDelegate::thumbnailRole).value<QImage>());

    QRect line(picture.right() + 10, picture.top() + 2, card.right() - picture.right() - 16,
               option.fontMetrics.height() + 4);
    const auto write = [&](int role, const QFont& font, const QColor& colour) {
        painter->setFont(font);
        painter->setPen(colour);
        painter->drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                          QFontMetrics(font).elidedText(index.data(role).toString(), Qt::ElideRight, line.width()));
        line.translate(0, line.height());
    };
    write(Qt::DisplayRole, bolder(option.font), ink);
    write(RowDelegate::subtitleRole, option.font, ink);
    write(VisitsModel::cameraRole, option.font, option.palette.color(QPalette::PlaceholderText));
    write(VisitsModel::noteRole, bolder(option.font), printColour);
    painter->restore();
}

} // namespace mien
