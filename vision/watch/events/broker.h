#pragma once

#include "vision/watch/events/event_queue.h"
#include "vision/watch/events/topics.h"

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
    bool getsPictures = false;
    /// With the base topic, it makes the client's id. The window and the service need their own, or they would evict
    /// each other.
    char role = 's';
};

/// Publishes each event at least once, and reconnects for as long as it takes. `listing` is asked twice a second, on
/// the recipient's thread, and must own all that it uses.
Recipient brokerRecipient(const Broker& broker, const std::function<Listing()>& listing);

} // namespace mien
