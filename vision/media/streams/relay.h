#pragma once

#include "vision/media/streams/curl_transfer.h"
#include "vision/media/streams/rtsp_login.h"

#include <thread>

namespace mien {

/// Relays one loopback connection to the stream's host in plain or over TLS. It exists because FFmpeg's RTSP client
/// makes its own connection, and can't be told to check a certificate or to log in with SHA-256.
class Relay {
public:
    /// Connects to the host. With `logsIn`, the relay gives the password, and its client must not. Throws Error.
    Relay(StreamContact& contact, bool logsIn);
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay();

    /// Such as "127.0.0.1:40123".
    const std::string& localAddress() const { return localAddress_; }

private:
    void relay(int local, const std::stop_token& stop);

    CurlTransfer remote_;
    int listener_ = -1;
    std::string localAddress_;
    std::optional<RtspLogin> login_;
    std::jthread thread_;
};

} // namespace mien
