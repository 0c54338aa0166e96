#include "vision/media/streams/http_body.h"

namespace mien {

HttpBody::HttpBody(StreamContact& contact, CURLSH* shared, std::string url, std::int64_t offset)
    : contact_(contact), shared_(shared), url_(std::move(url)) {
    request(offset);
    curl_off_t length = -1;
    curl_easy_getinfo(transfer_.value().handle(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    size_ = length < 0 ? -1 : offset_ + length;
    curl_header* ranges = nullptr;
    servesRanges_ =
        curl_easy_header(transfer_.value().handle(), "Accept-Ranges", 0, CURLH_HEADER, -1, &ranges) == CURLHE_OK &&
        std::string_view(ranges->value) == "bytes";
}

void HttpBody::request(std::int64_t offset) {
    constexpr int mostRedirections = 8;
    for (int redirections = 0;; ++redirections) {
        const long status = send(offset);
        const char* next = nullptr;
        if (status / 100 == 3) {
            // libcurl reports the redirection's target only after the response has ended.
            transfer_.value().runUntil([this] { return received_.size() > 1 << 20; });
            curl_easy_getinfo(transfer_.value().handle(), CURLINFO_REDIRECT_URL, &next);
        }
        if (next && redirections < mostRedirections) {
            url_ = next;
            continue;
        }
        if (status == 401 || (status == 403 && url_ == contact_.address.url()))
            contact_.failAsRefused();
        if (status / 100 != 2)
            throw Error("%1 can't be opened: the server answered %2.", {contact_.name, std::to_string(status)});
        offset_ = status == 206 ? offset : 0;
        return;
    }
}

long HttpBody::send(std::int64_t offset) {
    const StreamAddress& named = contact_.address;
    const StreamAddress wanted = StreamAddress::strict(url_);
    const bool isUpgrade = named.scheme == "http" && wanted.scheme == "https";
    if (wanted.host() != named.host() || (wanted.scheme != named.scheme && !isUpgrade))
        contact_.failAsRedirectedTo(url_);

    received_.clear();
    CURL* handle = transfer_.emplace(contact_, wanted.url()).handle();
    const curl_write_callback receive = [](char* bytes, std::size_t, std::size_t count, void* self) {
        static_cast<HttpBody*>(self)->received_.append(bytes, count);
        static_cast<HttpBody*>(self)->contact_.noteData();
        return count;
    };
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, this);
    curl_easy_setopt(handle, CURLOPT_SHARE, shared_);
    curl_easy_setopt(handle, CURLOPT_COOKIEFILE, "");
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "Mien");
    if (offset > 0)
        curl_easy_setopt(handle, CURLOPT_RANGE, (std::to_string(offset) + '-').c_str());
    // Another port may be another service, with no claim to the password.
    if (!named.login().empty() && wanted.port() == named.port()) {
        curl_easy_setopt(handle, CURLOPT_USERNAME, named.user.c_str());
        curl_easy_setopt(handle, CURLOPT_PASSWORD, named.password.c_str());
        curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BASIC | CURLAUTH_DIGEST);
    }
    peek(1);
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

std::string_view HttpBody::peek(std::size_t count) {
    transfer_.value().runUntil([&] { return received_.size() >= count; });
    return std::string_view(received_).substr(0, count);
}

void HttpBody::measure(Clock::duration timeout) {
    constexpr std::size_t mostBytes = 16 << 20;
    const Clock::time_point deadline = Clock::now() + timeout;
    if (size_ < 0 &&
        !transfer_.value().runUntil([&] { return received_.size() > mostBytes || Clock::now() > deadline; }))
        size_ = offset_ + std::ssize(received_);
}

std::size_t HttpBody::read(std::int64_t offset, std::span<char> bytes) {
    constexpr std::int64_t longestSkip = 1 << 20;
    if (size_ >= 0 && offset >= size_)
        return 0;
    if (offset < offset_ || (servesRanges_ && offset > offset_ + longestSkip))
        request(offset);
    while (!peek(1).empty()) {
        const std::size_t skipped = std::min<std::size_t>(offset - offset_, received_.size());
        const std::size_t count = received_.copy(bytes.data(), bytes.size(), skipped);
        received_.erase(0, skipped + count);
        offset_ += static_cast<std::int64_t>(skipped + count);
        if (count > 0)
            return count;
    }
    return 0;
}

} // namespace mien
