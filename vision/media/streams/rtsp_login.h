#pragma once

#include "vision/media/streams/stream_address.h"

#include <map>
#include <optional>

namespace mien {

/// Answers the digest challenges of RFC 7616 that FFmpeg's RTSP client can't, since that knows only MD5. It stands
/// between a client that has no password and the camera.
class RtspLogin {
public:
    /// `clientsOrigin`, such as "rtsp://127.0.0.1:40123", is how the client addresses the camera.
    RtspLogin(StreamAddress camera, std::string clientsOrigin);

    /// Both take any bytes from one side, and add what is to be sent on.
    void fromClient(std::string_view bytes, std::string& toCamera);
    /// Returns false if the camera's bytes are not RTSP.
    bool fromCamera(std::string_view bytes, std::string& toClient, std::string& toCamera);

private:
    using Challenge = std::map<std::string, std::string>;

    static std::optional<Challenge> challengeIn(const std::string& response);
    std::string signedRequest();

    const StreamAddress camera_;
    const std::string clientsOrigin_;
    std::string unsent_;
    std::string unread_;
    std::string request_; ///< the latest, without a signature
    std::optional<Challenge> challenge_;
    unsigned uses_ = 0;       ///< of the challenge's nonce
    bool isRepeated_ = false; ///< the latest request has been sent again already
    bool wasAccepted_ = false;
};

} // namespace mien
