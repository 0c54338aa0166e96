#include "vision/visits/visit_csv.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace mien {
namespace {

std::string nameField(const std::string& name) {
    const bool isFormula = name.find_first_of("=+-@\t\r") == 0;
    std::string text = (isFormula ? "'" : "") + name;
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos)
        return text;
    std::string quoted = "\"";
    for (std::size_t i = 0; i < text.size(); ++i) {
        // Where the list separator is a semicolon, a spreadsheet may start a new cell after one despite the quotes.
        if (i > 0 && text[i - 1] == ';' && text.find_first_of("=+-@", i) == i)
            quoted += '\'';
        quoted.append(text[i] == '"' ? 2 : 1, text[i]);
    }
    return quoted + '"';
}

std::string secondsField(double seconds) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), seconds, std::chars_format::fixed, 2).ptr};
}

} // namespace

std::string csvHeader(std::string_view columns, bool hasNonAsciiNames) {
    return std::string(hasNonAsciiNames ? "\xEF\xBB\xBF" : "").append(columns) + '\n';
}

bool isAscii(const std::string& text) {
    return std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; });
}

std::string visitCsvRow(const std::string& name, double arrived, double left, TimeFormat format) {
    const auto timeField = format == TimeFormat::Calendar ? calendarText : secondsField;
    return nameField(name) + ',' + timeField(arrived) + ',' + timeField(left) + ',' + secondsField(left - arrived) +
           '\n';
}

std::string visitCsvRowWithCamera(const StoredVisit& visit) {
    std::string row = visitCsvRow(visit.name, visit.arrived, visit.left, TimeFormat::Calendar);
    row.back() = ',';
    return row + nameField(visit.camera) + '\n';
}

std::string attendanceCsv(std::span<const Attendance> days) {
    std::string text =
        csvHeader("date,name,first,last,seconds", !std::ranges::all_of(days, isAscii, &Attendance::name));
    for (const Attendance& entry : days) {
        for (const std::string& field : {entry.day.date, nameField(entry.name), calendarText(entry.first()),
                                         calendarText(entry.last()), secondsField(entry.seconds())})
            text.append(field) += ',';
        text.back() = '\n';
    }
    return text;
}

} // namespace mien
