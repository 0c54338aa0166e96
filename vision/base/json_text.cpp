#include "vision/base/json_text.h"

#include "vision/base/error.h"
#include "vision/base/limits.h"

#include <istream>

namespace mien {
namespace {

/// Limits the parser's buffer, which holds everything since the last string or number in order to quote it in errors.
class MeteredJson : public std::streambuf {
public:
    MeteredJson(std::streambuf& source, const std::string& name) : source_(source), name_(name) {}

    void release() { held_ = 0; }

private:
    int_type underflow() override {
        if (held_ > limits::jsonValueBytes)
            throw Error("%1 has a value, or a gap between values, that is longer than the limit of %2 MiB.",
                        {name_, std::to_string(limits::jsonValueBytes >> 20)});
        char* const start = buffer_.data();
        const std::streamsize count = source_.sgetn(start, std::ssize(buffer_));
        // The parser quotes a control character in eight bytes, such as <U+000A>.
        held_ += count + 7 * std::count_if(start, start + count, [](unsigned char byte) { return byte < ' '; });
        setg(start, start, start + count);
        return count == 0 ? traits_type::eof() : traits_type::to_int_type(*start);
    }

    std::streambuf& source_;
    const std::string& name_;
    std::vector<char> buffer_ = std::vector<char>(1 << 16);
    std::int64_t held_ = 0;
};

class JsonEvents final : public nlohmann::json::json_sax_t {
public:
    JsonEvents(MeteredJson& text, const std::string& name, JsonReader document)
        : text_(text), name_(name), open_{std::move(document)} {}

    bool null() override { return pass(nullptr); }
    bool boolean(bool value) override { return pass(value); }
    bool number_integer(number_integer_t value) override { return pass(value); }
    bool number_unsigned(number_unsigned_t value) override { return pass(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return pass(value); }
    bool string(string_t& value) override { return pass(value); }
    bool binary(binary_t& /*value*/) override { return pass(nullptr); }
    bool start_object(std::size_t /*size*/) override { return enter(object_); }
    bool start_array(std::size_t /*size*/) override { return enter(list_); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& key) override {
        text_.release();
        key_ = key;
        return true;
    }

    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::string_view what = error.what(); // starts with the library's error id
        throw Error("%1 is not valid JSON: %2.", {name_, std::string(what.substr(what.find("] ") + 2, 200))});
    }

private:
    JsonReader give(const nlohmann::json& value) {
        JsonReader inner = open_.back().take ? open_.back().take(key_, value) : JsonReader();
        key_.clear();
        return inner;
    }

    bool pass(const nlohmann::json& value) {
        if (value.is_number() || value.is_string())
            text_.release();
        give(value);
        return true;
    }

    bool enter(const nlohmann::json& empty) {
        if (std::ssize(open_) > limits::jsonDepth)
            throw Error("%1 nests deeper than the limit of %2 levels.", {name_, std::to_string(limits::jsonDepth)});
        open_.push_back(give(empty));
        return true;
    }

    bool leave() {
        if (open_.back().finish)
            open_.back().finish();
        open_.pop_back();
        return true;
    }

    const nlohmann::json object_ = nlohmann::json::object();
    const nlohmann::json list_ = nlohmann::json::array();
    MeteredJson& text_;
    const std::string& name_;
    std::vector<JsonReader> open_;
    std::string key_;
};

} // namespace

void readJson(std::istream& input, const std::string& name, JsonReader document) {
    if (input.peek() == 0xFF || input.peek() == 0xFE)
        throw Error("%1 is UTF-16 text. Save it as UTF-8.", {name});
    MeteredJson text(*input.rdbuf(), name);
    JsonEvents events(text, name, std::move(document));
    std::istream metered(&text);
    nlohmann::json::sax_parse(metered, &events);
}

} // namespace mien
