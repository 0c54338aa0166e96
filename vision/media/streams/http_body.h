#pragma once

#include "vision/media/streams/curl_transfer.h"

#include <span>

namespace mien {

/// The response body of a URL on the stream's own host. All members throw Error.
class HttpBody {
public:
    /// Follows redirections, and waits for the first bytes from `offset` on. `shared` holds cookies and connections.
    HttpBody(StreamContact& contact, CURLSH* shared, std::string url, std::int64_t offset = 0);

    /// After any redirections.
    const std::string& url() const { return url_; }
    /// The whole body's size in bytes, or -1 if unknown.
    std::int64_t size() const { return size_; }
    bool servesRanges() const { return servesRanges_; }

    /// The next `count` bytes, or fewer at the end, without consuming them.
    std::string_view peek(std::size_t count);
    /// If the size is unknown, buffers the body to find it. Gives up after `timeout` or 16 MiB.
    void measure(Clock::duration timeout);
    /// Returns the number of bytes read, or 0 at the end.
    std::size_t read(std::int64_t offset, std::span<char> bytes);

private:
    void request(std::int64_t offset);
    long send(std::int64_t offset);

    StreamContact& contact_;
    CURLSH* shared_;
    std::string url_;
    std::string received_;
    std::int64_t offset_ = 0; ///< of `received_`
    std::int64_t size_ = -1;
    bool servesRanges_ = false;
    std::optional<CurlTransfer> transfer_;
};

} // namespace mien
