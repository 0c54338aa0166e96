#include "vision/media/streams/rtsp_login.h"

#include <opencv2/core.hpp>

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/hash.h>
#include <libavutil/random_seed.h>
}

#include <array>
#include <utility>

namespace mien {
namespace {

constexpr std::size_t longestRtspMessage = 1 << 20;

std::string lowered(std::string text) {
    std::ranges::transform(text, text.begin(), [](char letter) { return static_cast<char>(av_tolower(letter)); });
    return text;
}

/// `name` is in lower case, with its colon.
std::vector<std::string> headersIn(const std::string& message, const std::string& name) {
    const std::string head = lowered(message.substr(0, message.find("\r\n\r\n")));
    std::vector<std::string> values;
    for (std::size_t at = 0; (at = head.find('\n' + name, at)) != std::string::npos;) {
        at += 1 + name.size();
        values.push_back(message.substr(at, message.find_first_of("\r\n", at) - at));
    }
    return values;
}

/// Takes the first whole request, response or packet of media off `bytes`.
std::optional<std::string> takeRtspMessage(std::string& bytes) {
    std::size_t size = std::string::npos;
    if (bytes.starts_with('$')) {
        if (bytes.size() >= 4)
            size = 4 + 256 * static_cast<unsigned char>(bytes[2]) + static_cast<unsigned char>(bytes[3]);
    } else if (const std::size_t end = bytes.find("\r\n\r\n"); end != std::string::npos) {
        const std::vector<std::string> lengths = headersIn(bytes, "content-length:");
        size = end + 4 +
               (lengths.empty()
                    ? 0
                    : std::min<std::size_t>(std::strtoul(lengths[0].c_str(), nullptr, 10), longestRtspMessage));
    }
    if (size > bytes.size())
        return std::nullopt;
    std::string message = bytes.substr(0, size);
    bytes.erase(0, size);
    return message;
}

/// The NAME=VALUE and NAME="VALUE" pairs of one challenge.
std::map<std::string, std::string> parametersIn(std::string_view text) {
    std::map<std::string, std::string> parameters;
    for (std::size_t at = 0, equals = 0; (equals = text.find('=', at)) != std::string::npos;) {
        const std::size_t start = text.find_last_of(" ,", equals) + 1;
        std::string& value = parameters[lowered(std::string(text.substr(start, equals - start)))] = {};
        const bool isQuoted = text.substr(equals + 1).starts_with('"');
        for (at = equals + (isQuoted ? 2 : 1);
             at < text.size() && (isQuoted ? text[at] != '"' : text[at] != ',' && text[at] != ' '); ++at) {
            at += isQuoted && text[at] == '\\' && at + 1 < text.size() ? 1 : 0;
            value += text[at];
        }
    }
    return parameters;
}

std::string quotedParameter(const char* name, const std::string& value) {
    std::string text = std::string(", ") + name + "=\"";
    for (const char letter : value)
        if (letter != '\r' && letter != '\n')
            text.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
    return text + '"';
}

/// FFmpeg's name for the algorithm's hash, or null.
const char* hashFor(const std::string& algorithm) {
    const std::string plain = lowered(algorithm).substr(0, lowered(algorithm).find("-sess"));
    return plain == "sha-256" ? "SHA256" : plain == "sha-512-256" ? "SHA512/256" : nullptr;
}

/// Of the parts, joined by colons.
std::string hashOfParts(const char* hash, std::initializer_list<std::string> parts) {
    std::string text;
    for (const std::string& part : parts)
        text.append(part) += ':';
    AVHashContext* context = nullptr;
    if (av_hash_alloc(&context, hash) < 0)
        return {};
    av_hash_init(context);
    av_hash_update(context, reinterpret_cast<const std::uint8_t*>(text.data()), text.size() - 1);
    std::array<char, 2 * AV_HASH_MAX_SIZE + 1> hex{};
    av_hash_final_hex(context, reinterpret_cast<std::uint8_t*>(hex.data()), hex.size());
    av_hash_freep(&context);
    return hex.data();
}

} // namespace

RtspLogin::RtspLogin(StreamAddress camera, std::string clientsOrigin)
    : camera_(std::move(camera)), clientsOrigin_(std::move(clientsOrigin)) {}

/// FFmpeg reads only the last digest challenge. If that is for MD5, it has tried the password already, and a second try
/// would count against the account.
std::optional<RtspLogin::Challenge> RtspLogin::challengeIn(const std::string& response) {
    std::optional<Challenge> last;
    for (const std::string& header : headersIn(response, "www-authenticate:"))
        if (const std::size_t at = lowered(header).rfind("digest "); at != std::string::npos)
            last = parametersIn(std::string_view(header).substr(at));
    return last && hashFor((*last)["algorithm"]) ? last : std::nullopt;
}

std::string RtspLogin::signedRequest() {
    if (!challenge_)
        return request_;
    Challenge& asked = *challenge_;
    const char* hash = hashFor(asked["algorithm"]);
    const std::size_t afterMethod = request_.find(' ');
    const std::string uri = request_.substr(afterMethod + 1, request_.find(' ', afterMethod + 1) - afterMethod - 1);
    const std::string count = cv::format("%08x", ++uses_);
    const std::string own =
        asked.try_emplace("own nonce", cv::format("%08x%08x", av_get_random_seed(), av_get_random_seed()))
            .first->second;
    const bool hasQuality = asked.contains("qop");

    std::string secret = hashOfParts(hash, {camera_.user, asked["realm"], camera_.password});
    if (lowered(asked["algorithm"]).ends_with("-sess"))
        secret = hashOfParts(hash, {secret, asked["nonce"], own});
    const std::string wish = hashOfParts(hash, {request_.substr(0, afterMethod), uri});
    const std::string response = hasQuality ? hashOfParts(hash, {secret, asked["nonce"], count, own, "auth", wish})
                                            : hashOfParts(hash, {secret, asked["nonce"], wish});
    std::string header = "\r\nAuthorization: Digest" + quotedParameter("username", camera_.user).substr(1) +
                         quotedParameter("realm", asked["realm"]) + quotedParameter("nonce", asked["nonce"]) +
                         quotedParameter("uri", uri) + quotedParameter("response", response) +
                         ", algorithm=" + asked["algorithm"];
    if (hasQuality)
        header.append(", qop=auth, nc=").append(count).append(quotedParameter("cnonce", own));
    if (asked.contains("opaque"))
        header += quotedParameter("opaque", asked["opaque"]);
    return std::string(request_).insert(request_.find("\r\n\r\n"), header);
}

void RtspLogin::fromClient(std::string_view bytes, std::string& toCamera) {
    unsent_ += bytes;
    while (std::optional<std::string> message = takeRtspMessage(unsent_)) {
        if (message->starts_with('$')) {
            toCamera += *message;
            continue;
        }
        request_ = std::move(*message);
        if (const std::size_t at = request_.find(clientsOrigin_); at < request_.find('\r')) {
            const std::string url = camera_.url();
            request_.replace(at, clientsOrigin_.size(), url.substr(0, url.size() - camera_.path.size()));
        }
        isRepeated_ = false;
        toCamera += signedRequest();
    }
}

bool RtspLogin::fromCamera(std::string_view bytes, std::string& toClient, std::string& toCamera) {
    unread_ += bytes;
    while (const std::optional<std::string> message = takeRtspMessage(unread_)) {
        const bool isResponse = message->starts_with("RTSP/");
        const bool isRefusal = isResponse && message->find(" 401") < message->find('\r');
        std::optional<Challenge> challenge = isRefusal ? challengeIn(*message) : std::nullopt;
        // A password that has never been accepted is sent once. After that a refusal means that the nonce has expired.
        if (challenge && !isRepeated_ && (!challenge_ || wasAccepted_ || lowered((*challenge)["stale"]) == "true")) {
            challenge_ = std::move(challenge);
            uses_ = 0;
            isRepeated_ = true;
            toCamera += signedRequest();
        } else if (isRefusal) {
            // Without its challenges, the client won't try again.
            const std::vector<std::string> numbers = headersIn(*message, "cseq:");
            toClient.append("RTSP/1.0 401 Unauthorized\r\nCSeq:").append(numbers.empty() ? " 0" : numbers[0]) +=
                "\r\n\r\n";
        } else {
            wasAccepted_ = wasAccepted_ || (isResponse && challenge_);
            toClient += *message;
        }
    }
    return unread_.size() <= 2 * longestRtspMessage;
}

} // namespace mien
