#pragma once

#include "vision/watch/events/event_queue.h"

#include <filesystem>

namespace mien {

/// An MQTT broker.
struct Broker {
    /// From "mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT][/BASE/TOPIC]". Throws Error.
    explicit Broker(const std::string& url, std::filesystem::path authorities = {});

    std::string name; ///< the URL without its password, for messages
    std::string host;
    int port;
    bool usesTls;
    std::string user;
    std::string password;
    std::string baseTopic;
    std::filesystem::path authorities; ///< the certificates to trust, in place of the system's
};

/// Publishes each event at least once, and reconnects for as long as it takes. The `cameras` are announced at once, and
/// any other with its first event.
Recipient brokerRecipient(const Broker& broker, const std::vector<std::string>& cameras);

} // namespace mien
