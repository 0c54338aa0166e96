#include "ui/viewer/timeline/chart_sheet.h"

#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "vision/study/summary.h"

#include <QtMath>

namespace mien {
namespace {

constexpr int chartMargin = 8;
constexpr QColor markerColour(0xE0, 0x7B, 0x1A);

} // namespace

ChartSheet::ChartSheet(const FaceTable& table, Content content, QSize size, const QFont& font, QPalette palette)
    : table_(table), content_(std::move(content)), font_(font), metrics_(font), palette_(std::move(palette)),
      left_(metrics_.horizontalAdvance("100%") + chartMargin + 6),
      right_(std::max(size.width() - chartMargin, left_ + 1)) {
    if (content_.subjects.empty())
        content_.subjects.emplace_back();
    std::vector<const FaceRow*> rows;
    std::vector<int> blinks;
    for (const Subject& subject : content_.subjects) {
        const std::vector<const FaceRow*> own =
            table.rowsOf(subject.tracks, content_.from, content_.from + content_.length);
        blinks.push_back(static_cast<int>(blinksIn(own).size()));
        rows.insert(rows.end(), own.begin(), own.end());
    }
    // Both people get one scale, so that their curves compare.
    for (const Lane& lane : chosenLanes(table.fields(), rows, content_.curves))
        for (std::size_t i = 0; i < content_.subjects.size(); ++i)
            strips_.push_back({lane, content_.subjects[i], blinks[i]});
    pitch_ = std::max(size.height() / std::max(static_cast<int>(strips_.size()), 1), leastLaneHeight(metrics_));
}

std::optional<int> ChartSheet::topOf(const QString& key) const {
    for (int index = 0; const Strip& strip : strips_) {
        if (std::ranges::count(strip.lane.series, key, &Lane::Series::key) > 0)
            return index * pitch_;
        ++index;
    }
    return std::nullopt;
}

double ChartSheet::xOf(double seconds) const {
    return left_ + (right_ - left_) * (seconds - content_.from) / content_.length;
}

double ChartSheet::timeAt(double x) const {
    return content_.from + content_.length * (x - left_) / (right_ - left_);
}

/// The plot, without its legend and scale.
QRectF ChartSheet::placeOf(std::size_t strip) const {
    const int legend = metrics_.height() + 3;
    return QRect(left_, static_cast<int>(strip) * pitch_ + legend, right_ - left_, pitch_ - legend - 4);
}

std::vector<double> ChartSheet::ticks() const {
    constexpr std::array steps =
        std::to_array<double>({0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21'600, 86'400});
    const double least = 5.0 * metrics_.height() * content_.length / (right_ - left_);
    const double step = *std::min(std::ranges::lower_bound(steps, least), steps.end() - 1);
    std::vector<double> times;
    for (int tick = qCeil(std::max(content_.from, 0.0) / step); tick * step <= content_.from + content_.length; ++tick)
        times.push_back(tick * step);
    return times;
}

void ChartSheet::paintRuler(QPainter& painter, const Markers& markers, const std::optional<Marker>& chosen) const {
    const int line = metrics_.height();
    const std::vector<double> times = ticks();
    const bool hasTenths = times.size() > 1 && times[1] - times[0] < 0.9;
    painter.setFont(font_);
    painter.setPen(palette_.color(QPalette::PlaceholderText));
    for (const double seconds : times) {
        const double x = xOf(seconds);
        const QString text = hasTenths ? Text::moment(seconds + 0.01) : Text::clock(seconds + 0.01);
        painter.drawLine(QLineF(x, 3, x, line + 1));
        if (x + 4 + metrics_.horizontalAdvance(text) < right_ + chartMargin)
            painter.drawText(QPointF(x + 4, 1 + metrics_.ascent()), text);
    }
    for (auto marker = markers.begin(); marker != markers.end(); ++marker) {
        if (xOf(marker->to) < left_ || xOf(marker->from) > right_)
            continue;
        const double start = std::max<double>(xOf(marker->from), left_);
        const double end = std::min<double>(xOf(marker->to), right_);
        const QColor colour = *marker == chosen ? palette_.color(QPalette::Active, QPalette::Highlight) : markerColour;
        const QRectF band(start, line + 4, end - start, line + 2);
        paintPatch(painter, band, withAlpha(colour, 80), Qt::NoPen, 3);
        paintPatch(painter, QRectF(start - 1.5, band.top(), 3, band.height()), colour, Qt::NoPen, 1.5);
        const double next = marker + 1 == markers.end() ? right_ : std::min<double>(xOf((marker + 1)->from), right_);
        const QString note = Text::oneLine(QString::fromStdString(marker->note));
        painter.setPen(palette_.color(QPalette::WindowText));
        if (next - start > 2 * line)
            painter.drawText(QPointF(start + 5, band.top() + 1 + metrics_.ascent()),
                             metrics_.elidedText(note, Qt::ElideRight, qFloor(next - start) - 9));
    }
}

void ChartSheet::paintScale(QPainter& painter, const QRectF& place, const Lane& lane) const {
    const QColor faint = withAlpha(palette_.color(QPalette::WindowText), 28);
    painter.fillRect(QRectF(place.left(), place.center().y(), place.width(), 1), faint);
    for (const double seconds : ticks())
        painter.fillRect(QRectF(xOf(seconds), place.top(), 1, place.height()), faint);
    painter.setPen(palette_.color(QPalette::PlaceholderText));
    const QRectF labels(0, place.top() - 2, left_ - 5, place.height() + 4);
    painter.drawText(labels, Qt::AlignRight | Qt::AlignTop, lane.text(lane.most));
    painter.drawText(labels, Qt::AlignRight | Qt::AlignVCenter, lane.text((lane.least + lane.most) / 2));
    painter.drawText(labels, Qt::AlignRight | Qt::AlignBottom, lane.text(lane.least));
}

void ChartSheet::paintLanes(QPainter& painter) const {
    const double until = content_.from + content_.length;
    painter.setFont(font_);
    for (std::size_t i = 0; i < strips_.size(); ++i) {
        const Strip& strip = strips_[i];
        const QRectF place = placeOf(i);
        painter.fillRect(place, palette_.base());
        const double reached = std::max(xOf(table_.end() + table_.frameSeconds(table_.end())), place.left());
        if (!content_.isLive && reached < place.right() - 2) // not analysed yet
            painter.fillRect(place.adjusted(reached - place.left(), 0, 0, 0),
                             withAlpha(palette_.color(QPalette::WindowText), 18));
        paintScale(painter, place, strip.lane);
        const std::vector<const FaceRow*> rows = table_.rowsOf(strip.subject.tracks, content_.from, until);
        paintLane(painter, place, strip.lane, rows, content_.from, until);
        if (strip.lane.kind == Lane::Kind::Dips)
            for (const double seconds : blinksIn(rows))
                painter.fillRect(QRectF(xOf(seconds) - 1, place.bottom() - 7, 2, 7), palette_.windowText());
    }
}

void ChartSheet::paintMarker(QPainter& painter, const Marker& marker, bool isChosen) const {
    const QColor colour = isChosen ? palette_.color(QPalette::Active, QPalette::Highlight) : markerColour;
    const double start = std::max<double>(xOf(marker.from), left_);
    const double end = std::min<double>(xOf(marker.to), right_);
    for (std::size_t i = 0; i < strips_.size() && end > start; ++i)
        painter.fillRect(QRectF(start, placeOf(i).top(), end - start, placeOf(i).height()),
                         withAlpha(colour, isChosen ? 40 : 22));
    paintCursor(painter, marker.from, withAlpha(colour, 190), 1);
    if (marker.isRange())
        paintCursor(painter, marker.to, withAlpha(colour, 190), 1);
}

void ChartSheet::paintCursor(QPainter& painter, double seconds, const QColor& colour, double width) const {
    for (std::size_t i = 0; i < strips_.size() && isOverTime(xOf(seconds)); ++i)
        painter.fillRect(QRectF(xOf(seconds) - width / 2, placeOf(i).top(), width, placeOf(i).height()), colour);
}

const FaceRow* ChartSheet::rowAt(const Strip& strip, double seconds) const {
    const double longest = std::max(table_.frameSeconds(seconds), content_.isLive ? 0.2 : 0);
    const std::vector<const FaceRow*> near = table_.rowsOf(strip.subject.tracks, seconds - 0.99 * longest, seconds);
    return near.empty() || !strip.lane.isKnown(*near.back()) ? nullptr : near.back();
}

/// Each series has a fixed place, so that the numbers don't push one another about.
void ChartSheet::paintLegend(QPainter& painter, std::size_t index, std::optional<double> seconds) const {
    const Strip& strip = strips_[index];
    const Lane& lane = strip.lane;
    const FaceRow* row = seconds ? rowAt(strip, *seconds) : nullptr;
    const int line = metrics_.height();
    QPointF at(chartMargin, placeOf(index).top() - metrics_.descent() - 2);
    const auto write = [&](const QString& text, QPalette::ColorRole role, int room) {
        painter.setPen(palette_.color(role));
        painter.drawText(at, text);
        at.rx() += room;
    };

    const QFontMetrics bold(bolder(font_));
    const QString title = content_.subjects.size() < 2
                              ? lane.title
                              : tr("%1: %2").arg(lane.title, bold.elidedText(Text::oneLine(strip.subject.title),
                                                                             Qt::ElideMiddle, 7 * line));
    painter.setFont(bolder(font_));
    write(title, QPalette::WindowText, bold.horizontalAdvance(title) + line);
    painter.setFont(font_);

    const bool isStacked = lane.kind == Lane::Kind::Stacked;
    int numberWidth = seconds && !isStacked ? metrics_.horizontalAdvance(" 100%") : 0;
    const auto count = static_cast<int>(lane.series.size());
    const int room = right_ - qCeil(at.x());
    int needed = 0;
    for (const Lane::Series& series : lane.series)
        needed += metrics_.horizontalAdvance(series.name) + 20;
    if (needed + count * numberWidth > room)
        numberWidth = 0;
    for (const Lane::Series& series : lane.series) {
        const QString name =
            needed <= room ? series.name : metrics_.elidedText(series.name, Qt::ElideRight, room / count - 16);
        painter.fillRect(QRectF(at.x(), at.y() - 8, 8, 8), series.colour);
        at.rx() += 12;
        // A stacked lane shows no numbers, and dims the names of its small shares.
        const bool isDim = isStacked && seconds && (!row || series.value(*row) < 0.3F);
        write(row && numberWidth > 0 ? name + ' ' + lane.text(series.value(*row)) : name,
              isDim ? QPalette::PlaceholderText : QPalette::WindowText,
              metrics_.horizontalAdvance(name) + numberWidth + (needed <= room ? 8 : 4));
    }
    if (lane.kind == Lane::Kind::Dips && !strip.subject.tracks.empty()) {
        const QString blinks = Text::blinks(strip.blinks);
        painter.fillRect(QRectF(at.x() + 3, at.y() - 8, 2, 8), palette_.windowText());
        at.rx() += 10;
        write(blinks, QPalette::WindowText, metrics_.horizontalAdvance(blinks) + 8);
    }
    if (const int width = metrics_.horizontalAdvance(lane.unit); right_ - width > at.x()) {
        at.setX(right_ - width);
        write(lane.unit, QPalette::PlaceholderText, 0);
    }
}

void ChartSheet::paintLegends(QPainter& painter, std::optional<double> seconds) const {
    for (std::size_t i = 0; i < strips_.size(); ++i)
        paintLegend(painter, i, seconds);
}

std::vector<ChartSheet::Reading> ChartSheet::readingsAt(double seconds, double y) const {
    const auto index = static_cast<std::size_t>(std::max(y, 0.0) / pitch_);
    const FaceRow* row = y >= 0 && index < strips_.size() ? rowAt(strips_[index], seconds) : nullptr;
    std::vector<Reading> readings;
    if (!row)
        return readings;
    const Lane& lane = strips_[index].lane;
    for (const Lane::Series& series : lane.series)
        if (lane.kind != Lane::Kind::Stacked || series.value(*row) >= 0.02F)
            readings.push_back({series.colour, series.name + ' ' + lane.text(series.value(*row))});
    return readings;
}

} // namespace mien
