#include "vision/gallery/names.h"

#include "vision/base/limits.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>

namespace mien {
namespace {

bool isBlank(utf8proc_int32_t letter) {
    const utf8proc_category_t category = utf8proc_category(letter);
    const bool hasNoWidth = letter == 0xFEFF || letter == 0x200B;
    return (letter >= '\t' && letter <= '\r') || hasNoWidth ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

[[noreturn]] void failAsTooLong() {
    throw Error("A name can have at most %1 characters.", {std::to_string(limits::nameCharacters)});
}

std::string plainFormOf(const std::string& name) {
    constexpr auto plain = static_cast<utf8proc_option_t>(UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                                          UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_LUMP);
    utf8proc_uint8_t* bytes = nullptr;
    utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str()), 0, &bytes, plain);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
    std::string form = bytes ? reinterpret_cast<const char*>(bytes) : name;
    std::erase_if(form, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return form;
}

} // namespace

std::string normalisedName(const std::string& name) {
    constexpr auto nfc = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    std::vector<utf8proc_int32_t> letters(std::size_t{limits::nameCharacters} * 8);
    const utf8proc_ssize_t count = utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                                      std::ssize(name), letters.data(), std::ssize(letters), nfc);
    if (count < 0)
        throw Error("A name must be UTF-8 text.");
    if (count > std::ssize(letters))
        failAsTooLong();
    letters.resize(utf8proc_normalize_utf32(letters.data(), count, nfc));
    letters.erase(std::find_if_not(letters.rbegin(), letters.rend(), isBlank).base(), letters.end());
    letters.erase(letters.begin(), std::find_if_not(letters.begin(), letters.end(), isBlank));
    if (letters.empty())
        throw Error("A name can't be empty.");
    if (std::ssize(letters) > limits::nameCharacters)
        failAsTooLong();

    std::string text;
    for (const utf8proc_int32_t letter : letters) {
        if (utf8proc_category(letter) == UTF8PROC_CATEGORY_CC)
            throw Error("A name can't have a line break or another control character.");
        std::array<utf8proc_uint8_t, 4> bytes{};
        text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(letter, bytes.data()));
    }
    return text;
}

void SimilarNames::add(const std::string& name) {
    names_.insert(name);
    byPlainForm_.emplace(plainFormOf(name), name);
}

std::optional<std::string> SimilarNames::find(const std::string& name) const {
    const auto found = byPlainForm_.find(plainFormOf(name));
    return found == byPlainForm_.end() || names_.contains(name) ? std::nullopt : std::optional(found->second);
}

std::optional<Error> SimilarNames::addWithWarning(const std::string& name) {
    const std::optional<std::string> similar = find(name);
    add(name);
    if (!similar)
        return std::nullopt;
    return Error(R"("%1" is enrolled as another person than "%2". If they are one, merge them.)", {name, *similar});
}

} // namespace mien
