#include "vision/watch/events/event.h"

#include "vision/base/calendar.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace mien {

bool WatchEvent::forget(const std::function<bool(std::int64_t)>& wasErased) {
    for (const auto& [erasedName, id] : people) {
        if (!wasErased(id))
            continue;
        std::ranges::replace(present, erasedName, std::string());
        if (name == erasedName) {
            name.clear();
            picture.reset();
        }
    }
    return kind != Kind::Named || isRecount || !name.empty();
}

std::string WatchEvent::json(bool withEventType) const {
    using Fields = nlohmann::ordered_json;
    const char* kindName = kindNames.at(static_cast<std::size_t>(kind));
    Fields fields{{"event", kindName}, {"camera", camera}};
    fields["time"] = isLive ? Fields(calendarText(time)) : Fields(std::round(time * 1000) / 1000);
    if (kind < Kind::CameraDown) {
        fields["visit"] = visit;
        fields["name"] = name.empty() ? Fields() : Fields(name);
        fields["blinked"] = blinked ? Fields(*blinked) : Fields();
        fields["live"] = isPerson ? Fields(*isPerson) : Fields();
    }
    if (withEventType)
        fields["event_type"] = kindName;
    return fields.dump(-1, ' ', false, Fields::error_handler_t::replace);
}

std::string slugOf(const std::string& name) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string slug;
    for (const unsigned char byte : name) {
        if (byte >= 0x80)
            slug.append({digits[byte / 16], digits[byte % 16]});
        else if (byte >= 'A' && byte <= 'Z') // not by the locale, in which "I" may have no dot
            slug += static_cast<char>(byte - 'A' + 'a');
        else
            slug += std::isalnum(byte) ? static_cast<char>(byte) : '_';
    }
    return slug;
}

} // namespace mien
