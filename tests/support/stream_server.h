#pragma once

#include "tests/support/loopback.h"

#include <opencv2/core.hpp>

#include <atomic>
#include <thread>

namespace mien::test {

/// A camera on a loopback port that speaks MJPEG over HTTP, or H.264 or H.265 over RTSP, to one client at a time.
class StreamServer {
public:
    enum class Protocol { Http, Rtsp, RtspH265 };
    enum class Behaviour {
        Serve,
        Stall,  ///< keeps connections open, and says nothing
        Drop,   ///< closes them
        Refuse, ///< answers 401 to all but "me:right"
        Redirect,
    };

    StreamServer(Protocol protocol, const cv::Mat& picture);

    /// `login` is such as "user:password@".
    std::string url(const std::string& login = {}) const;

    std::atomic<Behaviour> behaviour = Behaviour::Serve;
    std::atomic<int> connections = 0;
    std::atomic<int> requests = 0;
    std::atomic<int> logins = 0; ///< requests with a password
    std::atomic<int> framesBeforeKeyFrame = 0;
    std::atomic<int> pauseMilliseconds = 33; ///< between frames
    /// With `Refuse`: the lines of a digest challenge with the realm "Test", in place of Basic. Set before the
    /// behaviour.
    std::string challenges;
    std::string redirection; ///< set before the behaviour

private:
    void serve(int client, const std::stop_token& stop);
    std::string answer(const std::string& request, bool& isPlaying);
    bool isLoggedIn(const std::string& request) const;
    std::string nextFrame();

    Protocol protocol_;
    std::string frame_;
    LoopbackPort port_;
    std::uint32_t frames_ = 0;
    std::uint32_t packets_ = 0;
    std::jthread thread_;
};

} // namespace mien::test
