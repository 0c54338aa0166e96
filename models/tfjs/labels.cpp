#include "models/tfjs/labels.h"

#include "models/tfjs/weights.h"

#include <nlohmann/json.hpp>
#include <utf8proc.h>

#include <algorithm>
#include <fstream>

namespace mien {
namespace {

bool isUtf8Text(const std::string& text) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    return text.find('\0') == std::string::npos && utf8proc_decompose(bytes, std::ssize(text), nullptr, 0, {}) >= 0;
}

std::string readText(const std::filesystem::path& file) {
    std::error_code error;
    if (std::filesystem::file_size(file, error) > (1 << 20))
        throw ModelError(file, error ? error.message() : "is larger than the limit of 1 MiB");
    std::ifstream stream(file, std::ios::binary);
    if (!stream)
        throw ModelError(file, "can't be opened for reading");
    std::string text(std::istreambuf_iterator<char>(stream), {});
    if (!isUtf8Text(text))
        throw ModelError(file, "is not UTF-8 text; save it with that encoding");
    const std::string byteOrderMark = "\xEF\xBB\xBF";
    return text.starts_with(byteOrderMark) ? text.substr(byteOrderMark.size()) : text;
}

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> lines;
    const char* const blanks = " \t\r\n";
    for (std::size_t begin = text.find_first_not_of(blanks); begin != std::string::npos;) {
        const std::size_t lineEnd = text.find_first_of("\r\n", begin);
        lines.push_back(text.substr(begin, text.find_last_not_of(blanks, lineEnd) + 1 - begin));
        begin = text.find_first_not_of(blanks, lineEnd);
    }
    return lines;
}

std::vector<std::string> labelsInMetadata(const std::filesystem::path& file, const std::string& text) {
    try {
        return nlohmann::json::parse(text).at("labels").get<std::vector<std::string>>();
    } catch (const nlohmann::json::exception&) {
        throw ModelError(file, "is not JSON with a \"labels\" list of names");
    }
}

} // namespace

std::vector<std::string> readLabels(const std::filesystem::path& file, int classes) {
    std::vector<std::string> labels;
    if (std::error_code error; !std::filesystem::exists(file, error)) {
        for (int index = 0; index < classes; ++index)
            labels.push_back("class " + std::to_string(index));
        return labels;
    }

    const std::string text = readText(file);
    const bool isJson = file.extension() == ".json";
    labels = isJson ? labelsInMetadata(file, text) : linesOf(text);
    if (std::ssize(labels) != classes)
        throw ModelError(file, "has " + std::to_string(labels.size()) + " names, but the model has " +
                                   std::to_string(classes) +
                                   (isJson ? " classes" : " classes; put one name on each line"));
    for (const std::string& label : labels)
        if (std::count(labels.begin(), labels.end(), label) > 1)
            throw ModelError(file, "has the name \"" + label + "\" twice");
    return labels;
}

} // namespace mien
