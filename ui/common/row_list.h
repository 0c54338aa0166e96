#pragma once

#include <QListView>
#include <QStyledItemDelegate>

namespace mien {

/// A list of rows of equal height that says what to do while it is empty.
class RowList : public QListView {
public:
    RowList(QAbstractItemModel* model, QAbstractItemDelegate* delegate, const QString& accessibleName);

    /// `icon` is a name for `drawIcon`.
    void setPlaceholder(const QString& text, const QString& icon = "person");

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString placeholder_;
    QString icon_;
};

/// Paints a row as a thumbnail, a title and a line under it.
class RowDelegate : public QStyledItemDelegate {
public:
    static constexpr int subtitleRole = Qt::UserRole;
    static constexpr int thumbnailRole = Qt::UserRole + 1; ///< a QImage
    static constexpr int margin = 6;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    /// A few words at the end of the title's line.
    virtual QString noteOf(const QModelIndex& /*index*/) const { return {}; }
    /// Further lines under the subtitle, for `paintExtra` to fill. The painter's pen has the text's colour.
    virtual int extraHeight(const QStyleOptionViewItem& /*option*/) const { return 0; }
    virtual void paintExtra(QPainter& /*painter*/, const QRect& /*place*/, const QStyleOptionViewItem& /*option*/,
                            const QModelIndex& /*index*/) const {}

    /// A rounded bar from one fraction of `place` to another, on a faint track.
    static void paintBar(QPainter& painter, const QRectF& place, double from, double to,
                         const QStyleOptionViewItem& option);
};

} // namespace mien
