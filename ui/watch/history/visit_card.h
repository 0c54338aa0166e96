#pragma once

#include <QStyledItemDelegate>

namespace mien {

/// Paints a visit of a `HistoryModel` as its picture, with the name, the times and the camera beside it.
class VisitCard : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace mien
