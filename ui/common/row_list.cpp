#include "ui/common/row_list.h"

#include "ui/common/icons.h"
#include "ui/common/images.h"
#include "ui/common/painting.h"

#include <QApplication>
#include <QKeyEvent>

namespace mien {

RowList::RowList(QAbstractItemModel* model, QAbstractItemDelegate* delegate, const QString& accessibleName) {
    QListView::setModel(model);
    delegate->setParent(this);
    setItemDelegate(delegate);
    setAccessibleName(accessibleName);
    setUniformItemSizes(true);
    setEditTriggers(NoEditTriggers);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
}

void RowList::setPlaceholder(const QString& text, const QString& icon) {
    icon_ = icon;
    placeholder_ = text;
    viewport()->update();
}

void RowList::paintEvent(QPaintEvent* event) {
    QListView::paintEvent(event);
    if (model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    constexpr int side = 40;
    QRect place = fontMetrics().boundingRect(viewport()->rect().adjusted(20, 0, -20, 0), flags, placeholder_);
    if (!placeholder_.isEmpty() && place.top() > side) {
        place.translate(0, side / 2);
        drawIcon(painter, icon_, QRectF(place.center().x() - side / 2.0, place.top() - side - 8, side, side),
                 palette().color(QPalette::Disabled, QPalette::Text));
    }
    painter.setOpacity(0.7);
    painter.drawText(QRect(20, place.top(), viewport()->width() - 40, place.height()), flags, placeholder_);
}

void RowList::keyPressEvent(QKeyEvent* event) {
    // Tabbing into a list makes its first row current, but doesn't select it.
    if (event->key() == Qt::Key_Down && !selectionModel()->hasSelection())
        selectionModel()->setCurrentIndex(model()->index(0, 0), QItemSelectionModel::Select);
    else
        QListView::keyPressEvent(event);
}

void RowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    painter->fillRect(option.rect, index.data(Qt::BackgroundRole).value<QBrush>());
    QApplication::style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    painter->save();
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    painter->setPen(option.palette.color(selected ? QPalette::HighlightedText : QPalette::Text));

    const QRect inner = option.rect.adjusted(margin, margin, -margin, -margin);
    const int line = option.fontMetrics.height();
    const int side = std::clamp(inner.height(), 0, 4 * line);
    drawThumbnail(*painter, QRect(inner.topLeft(), QSize(side, side)), index.data(thumbnailRole).value<QImage>());

    QRect text = inner.adjusted(side + 10, (inner.height() - 2 * line - extraHeight(option)) / 2, 0, 0);
    const QString note = option.fontMetrics.elidedText(noteOf(index), Qt::ElideRight, text.width() / 2);
    painter->setOpacity(0.75);
    painter->drawText(text, Qt::TextSingleLine | Qt::AlignRight, note);
    const int titleWidth = text.width() - (note.isEmpty() ? 0 : option.fontMetrics.horizontalAdvance(note) + margin);
    const auto drawLine = [&](int role, bool isTitle) {
        QFont font = option.font;
        font.setBold(isTitle);
        painter->setFont(font);
        painter->setOpacity(isTitle ? 1 : 0.75);
        painter->drawText(text, Qt::TextSingleLine,
                          QFontMetrics(font).elidedText(index.data(role).toString(), Qt::ElideRight,
                                                        isTitle ? titleWidth : text.width()));
        text.setTop(text.top() + line);
    };
    drawLine(Qt::DisplayRole, true);
    drawLine(subtitleRole, false);
    painter->setOpacity(1);
    paintExtra(*painter, text, option, index);
    painter->restore();
}

QSize RowDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    const int line = option.fontMetrics.height();
    return {line, std::max(2 * line + extraHeight(option), 44) + 2 * margin};
}

void RowDelegate::paintBar(QPainter& painter, const QRectF& place, double from, double to,
                           const QStyleOptionViewItem& option) {
    const QColor ink = painter.pen().color();
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    const QColor fill = isSelected ? ink : option.palette.color(QPalette::Active, QPalette::Highlight);
    const QRectF bar(place.left() + from * place.width(), place.top(), (to - from) * place.width(), place.height());
    paintPatch(painter, place, withAlpha(ink, 32), Qt::NoPen, place.height() / 2);
    paintPatch(painter, bar, fill, Qt::NoPen, place.height() / 2);
}

} // namespace mien
