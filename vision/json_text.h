#pragma once

#include "vision/error.h"
#include "vision/limits.h"

#include <nlohmann/json.hpp>

#include <istream>

namespace mien {

/// The library's words, without its number for them.
inline std::string causeOf(const nlohmann::json::exception& error) {
    const std::string what = error.what();
    return what.substr(what.find("] ") + 2, 200);
}

/// Parses a user's file, less what `keep` declines. Throws Error, with its `name`.
inline nlohmann::json parseJson(std::istream& input, const std::string& name,
                                const nlohmann::json::parser_callback_t& keep) {
    if (input.peek() == 0xFF || input.peek() == 0xFE)
        throw Error("%1 is UTF-16 text. Save it as UTF-8.", {name});
    try {
        return nlohmann::json::parse(input, [&](int depth, nlohmann::json::parse_event_t event,
                                                nlohmann::json& parsed) {
            if (depth > limits::jsonDepth)
                throw Error("%1 nests deeper than the limit of %2 levels.", {name, std::to_string(limits::jsonDepth)});
            return keep(depth, event, parsed);
        });
    } catch (const nlohmann::json::exception& error) {
        throw Error("%1 is not valid JSON: %2.", {name, causeOf(error)});
    }
}

} // namespace mien
