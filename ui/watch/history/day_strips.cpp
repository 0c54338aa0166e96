#include "ui/watch/history/day_strips.h"

#include "ui/common/painting.h"
#include "ui/watch/attendance_model.h"
#include "vision/base/clock.h"

#include <QMouseEvent>

namespace mien {
namespace {

constexpr int nameLines = 8; // the width of the names' column, in lines of text

QColor strangerColour(const QPalette& palette) {
    return palette.color(QPalette::PlaceholderText);
}

} // namespace

DayStrips::DayStrips(const HistoryModel& model) : model_(model) {
    setAccessibleName(tr("The day at each camera"));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(&model, &HistoryModel::refreshed, this, &DayStrips::follow);
}

void DayStrips::follow() {
    const HistoryModel::Filter& filter = model_.filter();
    cameras_.clear();
    if (std::isfinite(filter.days.from)) {
        day_ = {{}, filter.days.from, filter.days.to};
        std::ranges::copy_if(model_.cameras(), std::back_inserter(cameras_), [&](const std::string& camera) {
            return filter.camera.empty() || camera == filter.camera;
        });
    }
    setVisible(!cameras_.empty());
    updateGeometry();
    update();
}

void DayStrips::setCurrent(int row) {
    current_ = row;
    update();
}

int DayStrips::pitch() const {
    return fontMetrics().height() + (cameras_.size() > 6 ? 0 : 10);
}

QSize DayStrips::sizeHint() const {
    return {0, static_cast<int>(cameras_.size()) * pitch() + 2 * fontMetrics().height() + 10};
}

QRectF DayStrips::stripOf(const std::string& camera) const {
    const int line = fontMetrics().height();
    const auto index = static_cast<int>(std::ranges::find(cameras_, camera) - cameras_.begin());
    return QRect(nameLines * line, line + 2 + index * pitch(), width() - (nameLines + 1) * line, pitch() - 4);
}

QRectF DayStrips::placeOf(const std::string& camera, double from, double to) const {
    const QRectF strip = stripOf(camera);
    // When the clocks go back, a span may end at an earlier hour than it began.
    const auto [first, last] = std::minmax({hourOnClock(day_, from), hourOnClock(day_, to)});
    return {strip.left() + first / 24 * strip.width(), strip.top(), std::max((last - first) / 24 * strip.width(), 2.0),
            strip.height()};
}

void DayStrips::paintEvent(QPaintEvent* /*event*/) {
    if (cameras_.empty())
        return;
    QPainter painter(this);
    const int line = fontMetrics().height();
    const QRectF axis = stripOf(cameras_.front());
    const double now = calendarSeconds();
    for (const std::string& camera : cameras_) {
        const QRectF strip = stripOf(camera);
        painter.setPen(palette().color(QPalette::WindowText));
        painter.drawText(
            QRectF(0, strip.top(), strip.left(), strip.height()), Qt::AlignVCenter | Qt::TextSingleLine,
            fontMetrics().elidedText(QString::fromStdString(camera), Qt::ElideRight, (nameLines - 1) * line));
        painter.fillRect(strip, withAlpha(palette().color(QPalette::Text), 14));
        painter.fillRect(placeOf(camera, day_.from, now), palette().base());
        for (const Period& gap : model_.gapsOf(camera))
            painter.fillRect(placeOf(camera, gap.from, gap.to), gapBrush(palette()));
    }
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (int hour = 0; hour <= 24; hour += axis.width() > 36 * line ? 2 : 6) {
        const double x = axis.left() + hour * axis.width() / 24;
        painter.drawText(QRectF(x - line, 0, 2 * line, line), Qt::AlignCenter, QString::number(hour));
        painter.fillRect(QRectF(x, axis.top(), 1, stripOf(cameras_.back()).bottom() - axis.top()),
                         withAlpha(palette().color(QPalette::Text), 28));
    }
    for (const StoredVisit& outage : model_.outages())
        painter.fillRect(placeOf(outage.camera, outage.arrived, outage.left), withAlpha(outageColour, 130));
    for (int row = 0; row < model_.rowCount(); ++row)
        if (const HistoryModel::Row* visit = model_.at(row))
            painter.fillRect(placeOf(visit->camera, visit->arrived, visit->left).adjusted(0, 2, 0, -2),
                             visit->isPrint() ? printColour
                             : visit->person  ? palette().color(QPalette::Active, QPalette::Highlight)
                                              : strangerColour(palette()));
    if (const HistoryModel::Row* visit = model_.at(current_))
        paintPatch(painter, placeOf(visit->camera, visit->arrived, visit->left).adjusted(-3, -1, 3, 1), Qt::NoBrush,
                   QPen(palette().color(QPalette::Text), 1.5), 2);
    paintKey(painter);
}

void DayStrips::paintKey(QPainter& painter) const {
    const int line = fontMetrics().height();
    QRect place(nameLines * line, qRound(stripOf(cameras_.back()).bottom()) + 8, line, line);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (const auto& [brush, text] :
         {std::pair(QBrush(palette().color(QPalette::Active, QPalette::Highlight)), tr("Enrolled")),
          {strangerColour(palette()), tr("Stranger")},
          {printColour, tr("Print or screen")},
          {withAlpha(outageColour, 130), tr("No picture")},
          {gapBrush(palette()), tr("Mien wasn't watching")}}) {
        painter.fillRect(place.adjusted(0, 2, -4, -2), brush);
        painter.drawText(place.right() + 2, place.top() + fontMetrics().ascent(), text);
        place.translate(2 * line + fontMetrics().horizontalAdvance(text), 0);
    }
}

void DayStrips::mousePressEvent(QMouseEvent* event) {
    int nearest = -1;
    double least = fontMetrics().height();
    for (int row = 0; row < model_.rowCount(); ++row) {
        const HistoryModel::Row* visit = model_.at(row);
        const QRectF place = visit ? placeOf(visit->camera, visit->arrived, visit->left) : QRectF();
        const QPointF at = event->position();
        if (const double gap = std::max(place.left() - at.x(), at.x() - place.right());
            at.y() >= place.top() && at.y() < place.bottom() && gap < least)
            std::tie(nearest, least) = std::pair(row, gap);
    }
    if (nearest >= 0)
        Q_EMIT picked(nearest);
}

} // namespace mien
