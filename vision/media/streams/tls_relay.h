#pragma once

#include "vision/media/streams/curl_transfer.h"

#include <thread>

namespace mien {

/// Relays one loopback connection to the stream's host over TLS. It exists because FFmpeg's RTSP client makes its own
/// connection, and can't be told to check a certificate.
class TlsRelay {
public:
    /// Does the TLS handshake with the host. Throws Error.
    explicit TlsRelay(StreamContact& contact);
    TlsRelay(const TlsRelay&) = delete;
    TlsRelay& operator=(const TlsRelay&) = delete;
    ~TlsRelay();

    /// Such as "127.0.0.1:40123".
    const std::string& localAddress() const { return localAddress_; }

private:
    void relay(int local, const std::stop_token& stop);

    CurlTransfer remote_;
    int listener_ = -1;
    std::string localAddress_;
    std::jthread thread_;
};

} // namespace mien
