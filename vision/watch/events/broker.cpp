#include "vision/watch/events/broker.h"

#include "vision/base/clock.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"

#include <mosquitto.h>

#include <utility>

namespace mien {
namespace {

using namespace std::chrono_literals;

/// One connection. Its members throw Error once it is broken.
class BrokerLink {
public:
    BrokerLink(const Broker& broker, const Message& will) : broker_(broker) {
        static const int started = mosquitto_lib_init();
        check(started);
        // With the same id, a new connection ends a broken one, whose last will could otherwise come after "online".
        const std::string id = std::string("mien")
                                   .append(1, broker.role)
                                   .append(std::to_string(std::hash<std::string>()(broker.baseTopic) >> 8));
        client_.reset(mosquitto_new(id.c_str(), true, this));
        mosquitto* client = client_.get();
        check(client ? MOSQ_ERR_SUCCESS : MOSQ_ERR_NOMEM);
        mosquitto_connect_callback_set(
            client, [](mosquitto*, void* self, int answer) { static_cast<BrokerLink*>(self)->answer_ = answer; });
        mosquitto_publish_callback_set(
            client, [](mosquitto*, void* self, int) { --static_cast<BrokerLink*>(self)->unacknowledged_; });
        mosquitto_message_callback_set(client, [](mosquitto*, void* self, const mosquitto_message* message) {
            if (message->retain && message->payloadlen > 0)
                static_cast<BrokerLink*>(self)->retained_.push_back(
                    {message->topic,
                     {static_cast<const char*>(message->payload), static_cast<std::size_t>(message->payloadlen)}});
        });
        mosquitto_log_callback_set(client, [](mosquitto*, void* self, int level, const char* text) {
            if (std::string& cause = static_cast<BrokerLink*>(self)->cause_; level == MOSQ_LOG_ERR && cause.empty())
                cause = text;
        });
        mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
        check(mosquitto_will_set(client, will.topic.c_str(), static_cast<int>(will.payload.size()), will.payload.data(),
                                 1, true));
        if (!broker.user.empty())
            check(mosquitto_username_pw_set(client, broker.user.c_str(), broker.password.c_str()));
        if (!broker.authorities.empty())
            check(mosquitto_tls_set(client, broker.authorities.c_str(), nullptr, nullptr, nullptr, nullptr));
        else if (broker.usesTls)
            check(mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1));
        // Unlike mosquitto_connect_async, this tries each of a host's addresses.
        constexpr int keepAliveSeconds = 20;
        check(mosquitto_connect(client, broker.host.c_str(), broker.port, keepAliveSeconds));
    }

    BrokerLink(const BrokerLink&) = delete;
    BrokerLink& operator=(const BrokerLink&) = delete;

    bool waitUntilAccepted(const std::stop_token& stop) {
        return runUntil([this] { return answer_ == 0; }, stop, 10s);
    }

    /// Returns false if stopped before the broker has acknowledged every message.
    bool publish(const std::vector<Message>& messages, const std::stop_token& stop,
                 std::chrono::seconds patience = 20s) {
        for (const Message& message : messages) {
            ++unacknowledged_;
            check(mosquitto_publish(client_.get(), nullptr, message.topic.c_str(),
                                    static_cast<int>(message.payload.size()), message.payload.data(), 1,
                                    message.isRetained));
        }
        return runUntil([this] { return unacknowledged_ == 0; }, stop, patience);
    }

    void subscribe(const char* filter) { check(mosquitto_subscribe(client_.get(), nullptr, filter, 0)); }
    std::vector<Message> takeRetained() { return std::exchange(retained_, {}); }
    /// Also reads what has come, of which one turn of the loop takes only one message.
    void keepAlive() {
        for (std::size_t known = SIZE_MAX; std::exchange(known, retained_.size()) != retained_.size();)
            check(mosquitto_loop(client_.get(), 0, 1));
    }
    void disconnect() { mosquitto_disconnect(client_.get()); }

private:
    bool runUntil(const std::function<bool()>& isDone, const std::stop_token& stop, std::chrono::seconds patience) {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        while (!isDone() && !stop.stop_requested()) {
            check(mosquitto_loop(client_.get(), 100, 1));
            if (std::chrono::steady_clock::now() > deadline)
                throw Error("%1 doesn't answer.", {broker_.name});
        }
        return isDone();
    }

    void check(int result) const {
        constexpr int wrongLogin = 4;
        constexpr int notAuthorised = 5;
        if (answer_ == wrongLogin || answer_ == notAuthorised)
            throw Error("%1 wants a user name and password, or refused these.", {broker_.name});
        if (result == MOSQ_ERR_SUCCESS)
            return;
        std::string cause = answer_ > 0      ? mosquitto_connack_string(answer_)
                            : cause_.empty() ? mosquitto_strerror(result)
                                             : cause_;
        if (cause.find("verif") != std::string::npos)
            throw Error("The certificate of %1 is not from a trusted authority, or not for that host.", {broker_.name});
        if (cause.ends_with('.'))
            cause.pop_back();
        throw Error("%1 can't be reached: %2.", {broker_.name, cause});
    }

    const Broker& broker_;
    int answer_ = -1;
    int unacknowledged_ = 0;
    std::string cause_;
    std::vector<Message> retained_;
    std::unique_ptr<mosquitto, void (*)(mosquitto*)> client_{nullptr, mosquitto_destroy};
};

void publishUntil(const std::stop_token& stop, BrokerLink& link, Topics& topics, EventQueue& queue,
                  const std::function<Listing()>& listing) {
    while (!stop.stop_requested()) {
        const std::optional<WatchEvent> event = queue.next(stop, 500ms);
        const bool lackedPeople = topics.lacksPeople();
        link.publish(topics.list(listing()), stop);
        if (lackedPeople && !topics.lacksPeople())
            link.subscribe(Topics::discoveryFilter); // so that what is retained comes again
        if (!event)
            link.keepAlive();
        else if (link.publish(topics.follow(*event), stop))
            queue.delivered();
        for (const Message& retained : link.takeRetained())
            link.publish(topics.clearIfStale(retained), stop);
    }
    link.publish(topics.list(listing()), {}, 1s);
    // A broker publishes the will only if the connection breaks.
    link.publish({topics.availability(false)}, {}, 1s);
    link.disconnect();
}

} // namespace

Broker::Broker(const std::string& url, std::filesystem::path authorities)
    : name(withoutCredentials(url)), authorities(std::move(authorities)) {
    const StreamAddress address(url);
    if (address.scheme.starts_with("mqtt"))
        address.requireUnambiguous();
    host = address.host();
    usesTls = address.scheme == "mqtts";
    port = address.port() >= 0 ? address.port() : usesTls ? 8883 : 1883;
    user = address.user;
    password = address.password;
    if ((address.scheme != "mqtt" && !usesTls) || host.empty() || port < 1 || port > 65535 || !address.trusted.empty())
        throw Error("%1 is not a broker's address, such as mqtt://user@host or mqtts://user@host:8883/topic.", {name});
    if (user.empty() && !password.empty())
        throw Error("A password for %1 needs a user name, as in mqtt://user@host.", {name});
    if (!usesTls && !this->authorities.empty())
        throw Error("Certificates are only for an address that begins with mqtts://, unlike %1.", {name});
    if (std::error_code error;
        !this->authorities.empty() && !std::filesystem::is_regular_file(this->authorities, error))
        throw Error("The certificates in %1 can't be read.", {this->authorities});

    baseTopic = address.path;
    baseTopic.erase(baseTopic.find_last_not_of('/') + 1).erase(0, 1);
    if (baseTopic.empty())
        baseTopic = "mien";
    if (address.path.find_first_of("+#?$@") != std::string::npos ||
        mosquitto_validate_utf8(baseTopic.c_str(), static_cast<int>(baseTopic.size())) != MOSQ_ERR_SUCCESS)
        throw Error("The topic in %1 must be text without +, #, ?, @ or $.", {name});
}

Recipient brokerRecipient(const Broker& broker, const std::function<Listing()>& listing) {
    const auto serve = [broker, listing](EventQueue& queue, const std::stop_token& stop) {
        constexpr std::chrono::milliseconds firstPause = 250ms;
        constexpr std::chrono::milliseconds longestPause = 15s;
        Topics topics(broker.baseTopic, broker.getsPictures);
        for (auto pause = firstPause; !stop.stop_requested(); pause = std::min(2 * pause, longestPause)) {
            try {
                BrokerLink link(broker, topics.availability(false));
                if (!link.waitUntilAccepted(stop))
                    return;
                topics.forget(queue.wasErased());
                topics.list(listing());
                if (!link.publish(topics.state(), stop))
                    return;
                link.subscribe(Topics::discoveryFilter); // to clear what was forgotten while there was no connection
                if (queue.clearWarning()) {
                    queue.warn(Error("%1 works again.", {broker.name}));
                    queue.clearWarning();
                }
                pause = firstPause;
                publishUntil(stop, link, topics, queue, listing);
            } catch (const Error& error) {
                queue.warn(error);
                sleepUntil(Clock::now() + pause, stop);
            }
        }
    };
    return {broker.name, serve, false, true};
}

} // namespace mien
