#include "vision/study/summary.h"

#include "vision/analysis/movements.h"
#include "vision/base/csv.h"

namespace mien {
namespace {

/// Crying and grimacing pull the mouth wide too.
bool looksUpset(const Field& expression, std::span<const float> chances) {
    float upset = 0;
    for (std::size_t i = 0; i < chances.size(); ++i)
        for (const std::string_view name : {"sad", "angry", "fearful", "disgusted"})
            upset += expression.classes[i] == name ? chances[i] : 0;
    return upset >= 0.5F;
}

std::string summaryCells(const Summary& summary) {
    std::string text;
    const auto add = [&](std::optional<double> value, int places) {
        text += ',' + (value ? csvNumber(*value, places) : "");
    };
    add(summary.inView, 3);
    add(summary.eyesJudged > 0 ? std::optional<double>(summary.blinks) : std::nullopt, 0);
    add(summary.blinksPerMinute(), 1);
    add(summary.smiling, 3);
    add(summary.facing, 3);
    for (const double share : summary.expressions)
        add(share, 4);
    return text;
}

} // namespace

std::size_t expressionIn(const Fields& fields) {
    return std::ranges::find(fields, Field::Kind::Shares, &Field::kind) - fields.begin();
}

std::optional<std::size_t> movementsIn(const Fields& fields) {
    const auto found = std::ranges::find(fields, Analysis::Mesh, &Field::analysis);
    return found == fields.end() ? std::nullopt : std::optional<std::size_t>(found - fields.begin());
}

std::vector<double> blinksIn(std::span<const FaceRow* const> rows) {
    std::vector<double> times;
    std::map<std::optional<int>, int> counted;
    for (const FaceRow* row : rows) {
        if (!row->eyes || !row->eyes->blinks)
            continue;
        const int count = *row->eyes->blinks;
        int& before = counted.try_emplace(row->track, count - (row->eyes->endsBlink ? 1 : 0)).first->second;
        for (; before < count; ++before)
            times.push_back(row->seconds);
    }
    return times;
}

Summary::Summary(const FaceTable& table, const std::set<int>& tracks, double from, double to) {
    constexpr double beforeTheEnd = 2.5e-3; // `rowsOf` would include the frame at `to`
    const Fields& fields = table.fields();
    const std::size_t expression = expressionIn(fields);
    const std::optional<std::size_t> movements = movementsIn(fields);
    expressions.resize(fields.at(expression).width() + 1);

    // In a crowd most people are in view briefly, so only their own time is searched.
    double first = INFINITY;
    double last = 0;
    for (const int id : tracks) {
        if (const auto track = table.tracks().all().find(id); track != table.tracks().all().end()) {
            first = std::min(first, track->second.first);
            last = std::max(last, track->second.last);
        }
    }
    const std::vector<const FaceRow*> rows =
        table.rowsOf(tracks, std::max(from, first), std::min(to - beforeTheEnd, last));
    blinks = static_cast<int>(blinksIn(rows).size());
    for (const FaceRow* row : rows) {
        const double seconds = table.frameSeconds(row->seconds);
        inView += seconds;
        eyesJudged += row->eyes ? seconds : 0;
        if (row->pose && std::max(std::abs(row->pose->yaw), std::abs(row->pose->pitch)) <= mostFacingDegrees)
            facing += seconds;
        const std::span<const float> chances = row->valuesOf(fields, expression);
        if (const auto scores = movements ? row->valuesOf(fields, *movements) : std::span<const float>();
            !scores.empty())
            smiling = smiling.value_or(0) +
                      (smile.valueIn(scores) >= leastSmile && !looksUpset(fields[expression], chances) ? seconds : 0);
        expressions[fields[expression].isSureOf(chances) ? likeliest(chances) : expressions.size() - 1] += seconds;
    }
    for (double& share : expressions)
        share = inView > 0 ? share / inView : 0;
}

std::string summaryCsv(const FaceTable& table, const std::string& source, const Markers& markers,
                       const std::function<std::string(const std::set<int>&)>& nameOf) {
    const Field& expression = table.fields().at(expressionIn(table.fields()));
    std::string columns = "source,kind,from,to,note,name,tracks,"
                          "seconds_in_view,blinks,blinks_per_minute,seconds_smiling,seconds_facing";
    for (const std::string& name : expression.classes)
        columns += ',' + csvText("share_" + name);
    columns += ",share_unclear";
    const std::size_t cellsOfPerson = 8 + expression.width();

    std::string text;
    const std::vector<std::set<int>> people = table.tracks().people();
    const auto addRows = [&](const char* kind, const Marker& marker) {
        const std::string start = csvText(source) + ',' + kind + ',' + csvNumber(marker.from, 3) + ',' +
                                  csvNumber(marker.to, 3) + ',' + csvText(marker.note);
        const std::size_t before = text.size();
        for (const std::set<int>& tracks : people) {
            const Summary summary(table, tracks, marker.from, marker.to);
            std::string numbers;
            for (const int track : tracks)
                numbers.append(numbers.empty() ? 0 : 1, ' ').append(std::to_string(track));
            if (summary.inView > 0)
                text.append(start)
                    .append(',' + csvText(nameOf(tracks)))
                    .append(',' + numbers)
                    .append(summaryCells(summary) + '\n');
        }
        if (text.size() == before)
            text += start + std::string(cellsOfPerson, ',') + '\n';
    };
    addRows("whole", {0, table.end() + table.frameSeconds(table.end())});
    for (const Marker& marker : markers)
        addRows(marker.isRange() ? "range" : "marker", marker);
    return csvHeader(columns, !isAscii(columns) || !isAscii(text)) + text;
}

} // namespace mien
