#include "ui/watch/attendance_table.h"

#include "ui/common/painting.h"
#include "ui/watch/visits_model.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace mien {
namespace {

/// Where the hours lie in a cell of the timeline, or in its header.
struct HourAxis {
    HourAxis(const QRect& cell, const QFontMetrics& font)
        : left(cell.left() + font.height()), width(cell.width() - 2 * font.height()),
          step(width >= 24 * font.height()   ? 2
               : width >= 12 * font.height() ? 3
                                             : 6) {}

    double x(double hour) const { return left + hour / 24 * width; }

    int left;
    int width;
    int step; ///< between the marked hours
};

class AxisHeader : public QHeaderView {
public:
    AxisHeader() : QHeaderView(Qt::Horizontal) {}

protected:
    void paintSection(QPainter* painter, const QRect& place, int section) const override {
        painter->save();
        QHeaderView::paintSection(painter, place, section);
        painter->restore();
        if (section != AttendanceModel::Timeline)
            return;
        const HourAxis axis(place, fontMetrics());
        painter->setPen(palette().color(QPalette::ButtonText));
        for (int hour = 0; hour <= 24; hour += axis.step) {
            const double x = axis.x(hour);
            painter->drawText(QRectF(x - 20, place.top(), 40, place.height() - 2), Qt::AlignCenter,
                              QString::number(hour));
            painter->drawLine(QLineF(x, place.bottom() - 3, x, place.bottom()));
        }
    }
};

class DayDelegate : public QStyledItemDelegate {
public:
    DayDelegate(const AttendanceModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const Attendance& entry = model_.at(index.row());
        const HourAxis axis(option.rect, option.fontMetrics);
        const auto placeOf = [&](double from, double to, int inset) {
            // When the clocks go back, a span may end at an earlier hour than it began.
            const auto [left, right] =
                std::minmax({axis.x(hourOnClock(entry.day, from)), axis.x(hourOnClock(entry.day, to))});
            return QRectF(left, option.rect.top() + inset, std::max(right - left, 2.0),
                          option.rect.height() - 2 * inset);
        };
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        const QColor bar =
            option.palette.color(QPalette::Active, isSelected ? QPalette::HighlightedText : QPalette::Highlight);
        const QColor faint = withAlpha(option.palette.color(QPalette::Text), 28);
        for (int hour = 0; hour <= 24; hour += axis.step)
            painter->fillRect(QRectF(axis.x(hour), option.rect.top(), 1, option.rect.height()), faint);
        for (const StoredVisit& outage : model_.outages())
            if (outage.left > entry.day.from && outage.arrived < entry.day.to)
                painter->fillRect(placeOf(outage.arrived, outage.left, 0), outageColour);
        for (const Period& gap : model_.gaps())
            if (gap.to > entry.day.from && gap.from < entry.day.to)
                painter->fillRect(placeOf(gap.from, gap.to, 0), gapBrush(option.palette));
        painter->fillRect(placeOf(entry.first(), entry.last(), option.rect.height() / 2 - 1), faint);
        for (const Period& span : entry.spans)
            painter->fillRect(placeOf(span.from, span.to, option.rect.height() / 4), bar);
    }

private:
    const AttendanceModel& model_;
};

} // namespace

AttendanceTable::AttendanceTable(AttendanceModel& model) {
    setHorizontalHeader(new AxisHeader);
    QTableView::setModel(&model);
    setItemDelegateForColumn(AttendanceModel::Timeline, new DayDelegate(model, this));
    setAccessibleName(AttendanceModel::tr("Attendance"));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSortIndicator(AttendanceModel::Date, Qt::DescendingOrder);
    setSortingEnabled(true);
    for (int column = 0; const int lines : {9, 11, 5, 6, 7})
        setColumnWidth(column++, lines * fontMetrics().height());
}

} // namespace mien
