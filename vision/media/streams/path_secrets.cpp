#include "vision/media/streams/path_secrets.h"

#include "vision/media/streams/plain_words.h"
#include "vision/media/streams/urls.h"

#include <algorithm>
#include <array>
#include <regex>

namespace mien {
namespace {

constexpr std::size_t longestUrlKey = 32;

/// A path's segment, or a parameter.
struct PathPiece {
    std::size_t start = 0; ///< of `key`, after one separator
    bool isInQuery = false;
    std::string key; ///< the whole piece, if it has no value
    std::optional<std::string> value;

    std::size_t valueStart() const { return start + key.size() + 1; }
};

/// Whether the text looks like an identifier, such as camelCase or snake_case. A Base64 token before "=" rarely does.
bool looksLikeIdentifier(const std::string& text) {
    static const std::regex form(
        "([a-z]+|[A-Z]+|[A-Z][a-z]+)([A-Z][a-z]{2,}|[-_.]([A-Z]?[a-z]+|[A-Z]+))*(I[dD])?[0-9]?");
    return text.size() <= longestUrlKey && std::regex_match(text, form);
}

/// Finds where a password belongs. Masking doesn't rely on this list: the values of unknown keys are secret too.
bool suggestsSecret(const std::string& key) {
    const std::string lower = inLowerCase(key);
    const std::array words{"pas", "pw", "token", "secret", "key", "auth", "sig", "jwt", "pin", "code"};
    return !isPlainText(key, {}) &&
           std::ranges::any_of(words, [&](const char* word) { return lower.find(word) != std::string::npos; });
}

/// Whether the key's value is a user name or, for Reolink's "rs", an arbitrary cache buster.
bool allowsAnyValue(const std::string& key) {
    const std::array keys{"user", "username", "user_name", "usr", "loginuse", "rs"};
    return std::ranges::find(keys, inLowerCase(key)) != keys.end();
}

bool isKeyOfAPath(const std::string& key) {
    return looksLikeIdentifier(key) && (isPlainText(key, {}) || allowsAnyValue(key) || suggestsSecret(key));
}

/// The key of the parameter that starts there, or nothing.
std::string urlKeyAt(const std::string& path, std::size_t start) {
    const std::string head = path.substr(start, longestUrlKey + 1);
    const std::size_t equals = head.find('=');
    return equals == std::string::npos ? "" : head.substr(0, equals);
}

std::vector<PathPiece> piecesOf(const std::string& path) {
    std::vector<PathPiece> pieces;
    for (std::size_t at = 0; at < path.size(); ++at) {
        const char letter = path[at];
        const bool isInQuery = !pieces.empty() && pieces.back().isInQuery;
        const bool isInValue = !pieces.empty() && pieces.back().value;
        bool separates = pieces.empty() || letter == '&';
        if (isInQuery)
            separates = separates || (letter == ';' && looksLikeIdentifier(urlKeyAt(path, at + 1)));
        else if (letter == '_' && isInValue) { // as in "user=me_password=sesame_channel=1"
            const std::string key = urlKeyAt(path, at + 1);
            separates = key.find('_') == std::string::npos && isKeyOfAPath(key);
        } else
            separates = separates || letter == '/' || letter == '?' || letter == ';';

        if (separates)
            pieces.push_back({at + 1, isInQuery || letter == '?', {}, {}});
        else if (std::optional<std::string>& value = pieces.back().value)
            *value += letter;
        else if (letter == '=')
            value.emplace();
        else
            pieces.back().key += letter;
    }
    return pieces;
}

bool hasPlainKey(const PathPiece& piece, const std::string& name) {
    if (!piece.value)
        return isPlainText(piece.key, name);
    return !piece.value->starts_with('=') &&
           (piece.isInQuery ? looksLikeIdentifier(piece.key) : isKeyOfAPath(piece.key));
}

bool isPlainValue(const std::string& key, const std::string& value, const std::string& name) {
    const auto isNumberOfAtMost = [&](std::size_t digits) {
        return value.size() <= digits && value.find_first_not_of("0123456789") == std::string::npos;
    };
    if (value.empty() || value == secretGap)
        return true;
    if (allowsAnyValue(key))
        return value.size() <= longestUrlKey && value.find_first_of("=:/?#;,") == std::string::npos;
    if (isPlainText(key, {}))
        return isNumberOfAtMost(4) || isPlainText(value, name);
    return !suggestsSecret(key) && (isNumberOfAtMost(1) || value == "true" || value == "false");
}

} // namespace

MaskedPath maskPath(const std::string& path, const std::string& name) {
    const std::vector<PathPiece> pieces = piecesOf(path);
    // A token may have slashes in it, and what lies between them may look plain.
    std::array<std::size_t, 2> lastSecret{};
    for (std::size_t index = 0; index < pieces.size(); ++index)
        if (!hasPlainKey(pieces[index], name))
            lastSecret.at(pieces[index].isInQuery) = index;

    MaskedPath masked;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const PathPiece& piece = pieces[index];
        masked.text += path[piece.start - 1];
        if (!hasPlainKey(piece, name)) {
            masked.text += secretGap;
            index = lastSecret.at(piece.isInQuery);
            while (index + 1 < pieces.size() && path[pieces[index + 1].start - 1] == '_')
                ++index; // "_" separates only after a value
            continue;
        }
        masked.text += piece.key;
        if (!piece.value)
            continue;
        masked.text += '=';
        if (isPlainValue(piece.key, *piece.value, name))
            masked.text += *piece.value;
        else
            masked.blanks.push_back(masked.text.size());
    }
    return masked;
}

bool hasGap(const std::string& path) {
    return std::ranges::any_of(piecesOf(path),
                               [](const PathPiece& piece) { return piece.value.value_or(piece.key) == secretGap; });
}

bool fitsMask(const std::string& path, const std::string& mask) {
    std::vector<std::string> known(1);
    for (const PathPiece& piece : piecesOf(mask)) {
        known.back() += mask[piece.start - 1];
        if (piece.value)
            known.back() += piece.key + '=';
        const std::string last = piece.value.value_or(piece.key);
        if (last == secretGap || (piece.value && last.empty()))
            known.emplace_back();
        else
            known.back() += last;
    }
    if (known.size() == 1 || !path.starts_with(known.front()))
        return path == mask;
    std::size_t done = known.front().size();
    for (std::size_t index = 1; index + 1 < known.size(); ++index) {
        done = path.find(known[index], done);
        if (done == std::string::npos)
            return false;
        done += known[index].size();
    }
    return path.substr(done).ends_with(known.back());
}

std::optional<PathSpan> placeForSecret(const std::string& path) {
    std::optional<PathSpan> best;
    int bestRank = 0;
    for (const PathPiece& piece : piecesOf(path)) {
        if (!piece.value || !hasPlainKey(piece, {}))
            continue;
        if (const int rank = (piece.value->empty() ? 2 : 0) + (suggestsSecret(piece.key) ? 1 : 0); rank > bestRank) {
            best = {piece.valueStart(), piece.value->size()};
            bestRank = rank;
        }
    }
    return best;
}

} // namespace mien
