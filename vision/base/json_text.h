#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <iosfwd>

namespace mien {

/// Receives the content of one JSON list or object as it is parsed. A reader without functions skips the content.
struct JsonReader {
    /// `key` is empty in a list. A nested list or object arrives empty, and its content goes to the returned reader.
    std::function<JsonReader(const std::string& key, const nlohmann::json& value)> take = {};
    std::function<void()> finish = {};
};

/// Streams untrusted JSON: `document.take` receives the top-level value. Throws Error, naming the file as `name`.
void readJson(std::istream& input, const std::string& name, JsonReader document);

} // namespace mien
