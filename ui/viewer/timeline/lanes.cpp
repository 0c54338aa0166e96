#include "ui/viewer/timeline/lanes.h"

#include "ui/common/text.h"
#include "vision/analysis/movements.h"
#include "vision/study/summary.h"

#include <QPaintEngine>
#include <QPainter>

#include <numeric>

namespace mien {
namespace {

/// The colours differ in lightness too, and show on light and dark backgrounds.
constexpr std::array<QRgb, 8> seriesColours{0x9AA3AF, 0xF2B01E, 0x3E8EDE, 0xD6452C,
                                            0x9B6BD3, 0x1FA37A, 0xF08FC0, 0x8A6A3B};

QString percentText(float share) {
    return Text::tr("%1%").arg(qRound(100 * share));
}

auto readerOf(const Fields& fields, std::size_t index) {
    return
        [own = std::make_shared<const Fields>(fields), index](const FaceRow& row) { return row.valuesOf(*own, index); };
}

Lane movementsLane(const Fields& fields, std::size_t index) {
    const auto scores = readerOf(fields, index);
    Lane lane{
        Text::tr("Movements"), {}, Lane::Kind::Lines, 0, 1, [=](const FaceRow& row) { return !scores(row).empty(); },
        percentText,           {}};
    for (const PlainMovement& movement : plainMovements)
        lane.series.push_back({movement.key, Text::translated(movement.name),
                               seriesColours.at((lane.series.size() + 1) % seriesColours.size()),
                               [=](const FaceRow& row) { return movement.valueIn(scores(row)); }});
    return lane;
}

Lane laneOf(const Fields& fields, std::size_t index, FaceRows rows) {
    const Field& field = fields[index];
    std::vector<std::size_t> charted(field.width());
    std::iota(charted.begin(), charted.end(), 0);
    if (charted.size() > seriesColours.size()) {
        std::vector<float> weight(field.width());
        for (const FaceRow* row : rows)
            std::ranges::transform(row->valuesOf(fields, index), weight, weight.begin(), std::plus());
        std::ranges::stable_sort(charted, std::greater(), [&](std::size_t i) { return weight[i]; });
        charted.resize(seriesColours.size());
        std::ranges::sort(charted);
    }
    const bool isNumber = field.kind == Field::Kind::Number;
    const Field::Chart chart = field.chart.value();
    const auto values = readerOf(fields, index);
    Lane lane{Text::translated(chart.title),
              {},
              isNumber ? Lane::Kind::Lines : Lane::Kind::Stacked,
              chart.least,
              chart.most,
              [=](const FaceRow& row) { return !values(row).empty(); },
              [=](float value) { return isNumber ? QLocale().toString(value, 'g', 3) : percentText(value); },
              {}};
    for (const std::size_t i : charted)
        lane.series.push_back(
            {QString::fromStdString(field.key), isNumber ? QString() : Text::translated(field.classes[i].c_str()),
             seriesColours.at(lane.series.size()), [=](const FaceRow& row) { return values(row)[i]; }});
    return lane;
}

/// The rows that fall on one column of pixels.
struct ChartColumn {
    double x;
    std::vector<float> values;
    int rows;
};

/// Groups the rows into pixel columns, and starts a new run after each gap in which the face wasn't seen.
std::vector<std::vector<ChartColumn>> runsOf(const Lane& lane, FaceRows rows,
                                             const std::function<double(double)>& xOf) {
    constexpr double longestGapSeconds = 0.5;
    std::vector<std::vector<ChartColumn>> runs;
    double last = 0;
    for (const FaceRow* row : rows) {
        if (!lane.isKnown(*row))
            continue;
        const double x = xOf(row->seconds);
        if (runs.empty() || (row->seconds - last > longestGapSeconds && x - xOf(last) > 2))
            runs.emplace_back();
        last = row->seconds;
        std::vector<ChartColumn>& run = runs.back();
        if (run.empty() || std::floor(x) != std::floor(run.back().x))
            run.push_back({x, std::vector<float>(lane.series.size()), 0});
        ChartColumn& column = run.back();
        ++column.rows;
        for (std::size_t i = 0; i < lane.series.size(); ++i) {
            const float value = lane.series[i].value(*row);
            float& shown = column.values[i];
            shown = lane.kind == Lane::Kind::Dips && column.rows > 1
                        ? std::min(shown, value)
                        : std::lerp(shown, value, 1 / static_cast<float>(column.rows));
        }
    }
    return runs;
}

} // namespace

std::vector<Lane> allLanes(const Fields& fields, FaceRows rows) {
    const auto angle = [](float Pose::*member) {
        return [member](const FaceRow& row) { return row.pose.value().*member; };
    };
    std::vector<Lane> lanes;
    for (std::size_t index = 0; index < fields.size(); ++index)
        if (fields[index].chart)
            lanes.push_back(laneOf(fields, index, rows));
    if (const std::optional<std::size_t> index = movementsIn(fields))
        lanes.push_back(movementsLane(fields, *index));
    lanes.push_back({Text::tr("Head"),
                     Text::tr("right, up and clockwise are positive"),
                     Lane::Kind::Lines,
                     -15,
                     15,
                     [](const FaceRow& row) { return row.pose.has_value(); },
                     [](float degrees) { return Text::tr("%1°").arg(qRound(degrees)); },
                     {{"turn", Text::tr("turn"), seriesColours[2], angle(&Pose::yaw)},
                      {"nod", Text::tr("nod"), seriesColours[3], angle(&Pose::pitch)},
                      {"tilt", Text::tr("tilt"), seriesColours[0], angle(&Pose::roll)}}});
    lanes.push_back({Text::tr("Eyes"),
                     Text::tr("of the eye's width"),
                     Lane::Kind::Dips,
                     0,
                     0.5F,
                     [](const FaceRow& row) { return row.eyes.has_value(); },
                     percentText,
                     {{"openness", Text::tr("openness"), seriesColours[5],
                       [](const FaceRow& row) { return row.eyes.value().meanOpenness(); }}}});
    lanes.push_back({Text::tr("Gaze"),
                     Text::tr("of the eye's width"),
                     Lane::Kind::Lines,
                     -0.1F,
                     0.1F,
                     [](const FaceRow& row) { return row.eyes && row.eyes->areOpen; },
                     percentText,
                     {{"gazeRight", Text::tr("to the right"), seriesColours[4],
                       [](const FaceRow& row) { return row.eyes.value().gaze.x; }},
                      {"gazeUp", Text::tr("upwards"), seriesColours[1],
                       [](const FaceRow& row) { return row.eyes.value().gaze.y; }}}});
    return lanes;
}

std::vector<Lane> chosenLanes(const Fields& fields, FaceRows rows, const QStringList& keys) {
    constexpr float mostGrowth = 6;
    std::vector<Lane> lanes = allLanes(fields, rows);
    for (Lane& lane : lanes) {
        std::erase_if(lane.series, [&](const Lane::Series& series) { return !keys.contains(series.key); });
        if (lane.least >= 0)
            continue;
        float largest = 0;
        for (const FaceRow* row : rows)
            if (lane.isKnown(*row))
                for (const Lane::Series& series : lane.series)
                    largest = std::max(largest, std::abs(series.value(*row)));
        lane.most *= std::clamp(std::ceil(largest / lane.most), 1.0F, mostGrowth);
        lane.least = -lane.most;
    }
    std::erase_if(lanes, [](const Lane& lane) { return lane.series.empty(); });
    return lanes;
}

void paintLane(QPainter& painter, const QRectF& place, const Lane& lane, FaceRows rows, double from, double to) {
    const auto xOf = [&](double seconds) { return place.left() + place.width() * (seconds - from) / (to - from); };
    const auto yOf = [&](float value) {
        return place.bottom() -
               place.height() * std::clamp((value - lane.least) / (lane.most - lane.least), 0.0F, 1.0F);
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::vector<ChartColumn>& run : runsOf(lane, rows, xOf)) {
        if (lane.kind == Lane::Kind::Stacked)
            for (ChartColumn& column : run)
                std::partial_sum(column.values.begin(), column.values.end(), column.values.begin());
        // The top of a stack first, for the others to cover.
        for (std::size_t i = lane.series.size(); i-- > 0;) {
            QPolygonF line;
            for (const ChartColumn& column : run)
                line << QPointF(column.x, yOf(column.values[i]));
            line << line.last() + QPointF(1, 0);
            if (lane.kind == Lane::Kind::Stacked) {
                painter.setPen(Qt::NoPen);
                painter.setBrush(lane.series[i].colour);
                line << QPointF(line.last().x(), place.bottom()) << QPointF(line.first().x(), place.bottom());
                painter.drawPolygon(line);
            } else {
                // On pixels, piece by piece: Qt strokes a long jagged line many times more slowly.
                painter.setPen(QPen(lane.series[i].colour, 1.4, Qt::SolidLine, Qt::RoundCap));
                if (painter.paintEngine()->type() != QPaintEngine::Raster)
                    painter.drawPolyline(line);
                else
                    for (qsizetype next = 1; next < line.size(); ++next)
                        painter.drawLine(line[next - 1], line[next]);
            }
        }
    }
    painter.restore();
}

} // namespace mien
