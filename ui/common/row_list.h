#pragma once

#include <QListView>
#include <QStyledItemDelegate>

namespace mien {

/// A flat list model. A subclass gives its number of rows through `count`.
class ListModel : public QAbstractListModel {
public:
    int rowCount(const QModelIndex& parent = {}) const final {
        return parent.isValid() ? 0 : static_cast<int>(count());
    }

protected:
    virtual std::size_t count() const = 0;

    void notifyAllRowsChanged(const QList<int>& roles = {}) {
        if (count() > 0)
            Q_EMIT dataChanged(index(0), index(rowCount() - 1), roles);
    }
};

/// A list of rows of equal height, with a placeholder while it is empty.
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
    /// Pixels under the subtitle for `paintExtra`, whose painter has a pen in the text colour.
    virtual int extraHeight(const QStyleOptionViewItem& /*option*/) const { return 0; }
    virtual void paintExtra(QPainter& /*painter*/, const QRect& /*place*/, const QStyleOptionViewItem& /*option*/,
                            const QModelIndex& /*index*/) const {}

    /// A rounded bar from one fraction of `place` to another, on a faint track.
    static void paintBar(QPainter& painter, const QRectF& place, double from, double to,
                         const QStyleOptionViewItem& option);
};

} // namespace mien
