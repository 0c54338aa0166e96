#include "vision/base/csv.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace mien {

std::string csvText(const std::string& text) {
    const bool isFormula = text.find_first_of("=+-@\t\r") == 0;
    std::string field = (isFormula ? "'" : "") + text;
    if (field.find_first_of(",;\"\t\r\n") == std::string::npos)
        return field;
    std::string quoted = "\"";
    for (std::size_t i = 0; i < field.size(); ++i) {
        // Where the list separator is a semicolon, a spreadsheet may start a new cell after one despite the quotes.
        if (i > 0 && field[i - 1] == ';' && field.find_first_of("=+-@", i) == i)
            quoted += '\'';
        quoted.append(field[i] == '"' ? 2 : 1, field[i]);
    }
    return quoted + '"';
}

std::string csvNumber(double value, int places) {
    std::array<char, 400> text{};
    const double shown = std::abs(value) * std::pow(10, places) < 0.5 ? 0 : value; // never "-0.0"
    return {text.data(), std::to_chars(text.begin(), text.end(), shown, std::chars_format::fixed, places).ptr};
}

std::string csvHeader(std::string_view columns, bool hasNonAsciiText) {
    return std::string(hasNonAsciiText ? "\xEF\xBB\xBF" : "").append(columns) + '\n';
}

bool isAscii(const std::string& text) {
    return std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; });
}

} // namespace mien
