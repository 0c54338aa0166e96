#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <iosfwd>

namespace mien {

/// Takes the content of one list or object as it is read. One without functions passes over it.
struct JsonReader {
    /// `key` is empty in a list. A list or object comes empty, and its content goes to the reader that is returned.
    std::function<JsonReader(const std::string& key, const nlohmann::json& value)> take = {};
    std::function<void()> finish = {};
};

/// Gives a user's file to `document` as its one value, and holds none of it in memory. Throws Error, with its `name`.
void readJson(std::istream& input, const std::string& name, JsonReader document);

} // namespace mien
