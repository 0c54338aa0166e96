#include "vision/visits/visit_csv.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>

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

std::string calendarField(double seconds) {
    const auto whole = static_cast<std::time_t>(seconds);
    std::tm local{};
    localtime_r(&whole, &local);
    std::array<char, 40> text{};
    const std::string_view field(text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S%z", &local));
    return std::string(field.substr(0, field.size() - 2)).append(":").append(field.substr(field.size() - 2));
}

} // namespace

std::string visitCsvHeader(bool hasNonAsciiNames) {
    return std::string(hasNonAsciiNames ? "\xEF\xBB\xBF" : "") + "name,arrived,left,seconds\n";
}

bool isAscii(const std::string& text) {
    return std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; });
}

std::string visitCsvRow(const std::string& name, double arrived, double left, TimeFormat format) {
    const auto timeField = format == TimeFormat::Calendar ? calendarField : secondsField;
    return nameField(name) + ',' + timeField(arrived) + ',' + timeField(left) + ',' + secondsField(left - arrived) +
           '\n';
}

} // namespace mien
