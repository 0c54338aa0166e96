#pragma once

#include "vision/media/streams/curl_transfer.h"

#include <span>

namespace mien {

/// What a URL on the stream's own host answers. All members throw Error.
class HttpBody {
public:
    /// Follows redirections, and waits for the first bytes from `offset` on. `shared` holds cookies and connections.
    HttpBody(StreamContact& contact, CURLSH* shared, std::string url, std::int64_t offset = 0);

    /// After any redirections.
    const std::string& url() const { return url_; }
    /// Of the whole, or -1 if it isn't known.
    std::int64_t size() const { return size_; }
    bool servesRanges() const { return servesRanges_; }

    /// The next bytes, or all that are left if they are fewer. They are still to be read.
    std::string_view peek(std::size_t count);
    /// Learns a size that isn't stated, if the end comes soon enough.
    void measure(Clock::duration patience);
    /// Returns how many, or 0 at the end.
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
