#include "vision/base/calendar.h"

#include "vision/base/error.h"

#include <array>
#include <cmath>
#include <ctime>

namespace mien {
namespace {

std::string localText(std::time_t seconds, const char* format) {
    std::tm local{};
    localtime_r(&seconds, &local);
    std::array<char, 40> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, &local)};
}

} // namespace

Day dayAround(double seconds) {
    const auto moment = static_cast<std::time_t>(std::floor(seconds));
    const std::string date = localText(moment, "%F");
    // Bisects, since `mktime` may return anything for a midnight that is skipped or occurs twice.
    const auto lastSecondTowards = [&](std::time_t outside) {
        std::time_t inside = moment;
        while (std::abs(outside - inside) > 1) {
            const std::time_t middle = (inside + outside) / 2;
            (localText(middle, "%F") == date ? inside : outside) = middle;
        }
        return static_cast<double>(inside);
    };
    constexpr std::time_t twoDays = 172'800;
    return {date, lastSecondTowards(moment - twoDays), lastSecondTowards(moment + twoDays) + 1};
}

Day dayOf(const std::string& date) {
    std::tm noon{};
    noon.tm_hour = 12;
    noon.tm_isdst = -1;
    if (strptime(date.c_str(), "%F", &noon))
        if (Day day = dayAround(static_cast<double>(std::mktime(&noon))); day.date == date)
            return day;
    throw Error("%1 is not a date such as 2026-03-29.", {date});
}

std::string calendarText(double seconds) {
    std::string text = localText(static_cast<std::time_t>(seconds), "%FT%T%z");
    return text.insert(text.size() - 2, 1, ':');
}

} // namespace mien
