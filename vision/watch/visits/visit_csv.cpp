#include "vision/watch/visits/visit_csv.h"

#include <algorithm>

namespace mien {
namespace {

std::string secondsField(double seconds) {
    return csvNumber(seconds, 2);
}

} // namespace

std::string VisitLayout::header(bool hasNonAsciiNames) const {
    return csvHeader(std::string("name,arrived,left,seconds")
                         .append(withCamera ? ",camera" : "")
                         .append(withBlinks ? ",blinked" : "")
                         .append(withStrangers ? ",stranger" : "")
                         .append(withPrints ? ",print" : ""),
                     hasNonAsciiNames);
}

std::string VisitLayout::row(const StoredVisit& visit) const {
    const auto timeField = times == TimeFormat::Calendar ? calendarText : secondsField;
    std::string row = csvText(visit.isOutage ? visit.camera : visit.name) + ',' + timeField(visit.arrived) + ',' +
                      timeField(visit.left) + ',' + secondsField(visit.left - visit.arrived);
    if (withCamera)
        row += ',' + csvText(visit.camera);
    if (withBlinks)
        row += !visit.blinked ? "," : *visit.blinked ? ",1" : ",0";
    if (withStrangers)
        row.append(",").append(visit.strangerNumber && !visit.person ? std::to_string(*visit.strangerNumber) : "");
    if (withPrints)
        row += !visit.isLive ? "," : *visit.isLive ? ",0" : ",1";
    return row + '\n';
}

std::string gapsCsv(std::span<const Period> gaps) {
    std::string text = csvHeader("stopped,started,seconds", false);
    for (const auto& [from, to] : gaps)
        text.append(calendarText(from))
            .append(",")
            .append(calendarText(to))
            .append(",")
            .append(secondsField(to - from)) += '\n';
    return text;
}

std::string attendanceCsv(std::span<const Attendance> days) {
    std::string text =
        csvHeader("date,name,first,last,seconds", !std::ranges::all_of(days, isAscii, &Attendance::name));
    for (const Attendance& entry : days) {
        for (const std::string& field : {entry.day.date, csvText(entry.name), calendarText(entry.first()),
                                         calendarText(entry.last()), secondsField(entry.seconds())})
            text.append(field) += ',';
        text.back() = '\n';
    }
    return text;
}

} // namespace mien
