#include "vision/media/streams/relay.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace mien {
namespace {

constexpr int relayWaitMilliseconds = 100;

std::string handshakeUrlOf(const StreamAddress& address) {
    const bool isPlain = address.scheme == "rtsp";
    const int usualPort = isPlain ? 554 : 322;
    const std::string& host = address.host();
    return (isPlain ? "http://" : "https://") + (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' +
           std::to_string(address.port() < 0 ? usualPort : address.port());
}

} // namespace

Relay::Relay(StreamContact& contact, bool logsIn) : remote_(contact, handshakeUrlOf(contact.address)) {
    remote_.connect();
    listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in place{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof place;
    auto* general = reinterpret_cast<sockaddr*>(&place);
    if (bind(listener_, general, size) != 0 || listen(listener_, 1) != 0 ||
        getsockname(listener_, general, &size) != 0) {
        const std::string cause = lastSystemError();
        close(listener_);
        throw Error("%1 can't be opened: %2.", {contact.name, cause});
    }
    localAddress_ = "127.0.0.1:" + std::to_string(ntohs(place.sin_port));
    if (logsIn)
        login_.emplace(contact.address, "rtsp://" + localAddress_);
    thread_ = std::jthread([this](const std::stop_token& stop) {
        const int local = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
        shutdown(listener_, SHUT_RDWR);
        if (local >= 0) {
            relay(local, stop);
            close(local);
        }
    });
}

Relay::~Relay() {
    shutdown(listener_, SHUT_RDWR); // ends an `accept` that still waits
    thread_ = {};
    close(listener_);
}

void Relay::relay(int local, const std::stop_token& stop) {
    curl_socket_t remote = CURL_SOCKET_BAD;
    curl_easy_getinfo(remote_.handle(), CURLINFO_ACTIVESOCKET, &remote);
    std::string outgoing;
    std::string incoming;
    std::array<char, 1 << 14> bytes{};
    // One more round after `stop` passes on FFmpeg's TEARDOWN.
    for (bool isLastRound = false; !isLastRound;) {
        isLastRound = stop.stop_requested();
        std::size_t count = 0;
        const ssize_t fromLocal = outgoing.empty() ? recv(local, bytes.data(), bytes.size(), 0) : -1;
        if (const std::string_view request(bytes.data(), std::max<ssize_t>(fromLocal, 0)); login_)
            login_->fromClient(request, outgoing);
        else
            outgoing += request;
        const CURLcode sent =
            outgoing.empty() ? CURLE_OK : curl_easy_send(remote_.handle(), outgoing.data(), outgoing.size(), &count);
        outgoing.erase(0, count);
        const CURLcode received =
            incoming.empty() ? curl_easy_recv(remote_.handle(), bytes.data(), bytes.size(), &count) : CURLE_AGAIN;
        if (fromLocal == 0 || (sent != CURLE_OK && sent != CURLE_AGAIN) ||
            (received != CURLE_AGAIN && (received != CURLE_OK || count == 0)))
            return;
        if (const std::string_view answer(bytes.data(), received == CURLE_OK ? count : 0); !login_)
            incoming += answer;
        else if (!login_->fromCamera(answer, incoming, outgoing))
            return;
        const ssize_t toLocal = incoming.empty() ? 0 : send(local, incoming.data(), incoming.size(), MSG_NOSIGNAL);
        if (toLocal < 0 && errno != EAGAIN)
            return;
        incoming.erase(0, std::max<ssize_t>(toLocal, 0));

        // TLS may have buffered data that `poll` can't see, so only a round that moved nothing waits.
        const auto events = [](const std::string& from, const std::string& to) {
            return static_cast<short>((from.empty() ? POLLIN : 0) | (to.empty() ? 0 : POLLOUT));
        };
        std::array ends{pollfd{local, events(outgoing, incoming), 0}, pollfd{remote, events(incoming, outgoing), 0}};
        if (received == CURLE_AGAIN && toLocal <= 0 && !isLastRound)
            poll(ends.data(), ends.size(), relayWaitMilliseconds);
    }
}

} // namespace mien
