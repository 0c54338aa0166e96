#include "ui/watch/event_sender.h"

#include "ui/common/text.h"
#include "ui/services/recipients.h"
#include "vision/base/limits.h"
#include "vision/media/streams/address_secrets.h"

namespace mien {

EventSender::EventSender(const Preferences& preferences, const CameraWall& wall, Watch& watch)
    : preferences_(preferences), watch_(watch) {
    const auto list = [&wall, &watch] { watch.listCameras(wall.names()); };
    connect(&wall, &CameraWall::changed, this, list);
    list();
}

void EventSender::restart(const std::optional<std::string>& broker) {
    isStarted_ = true;
    if (broker)
        typedBroker_ = broker;
    jobs_.cancel();
    const keyring::Completed startWith =
        jobs_.relay([this](const std::optional<std::string>& address) { start(address); });
    const auto findBroker = [this, startWith] {
        const std::string address = preferences_.broker.toStdString();
        if (typedBroker_ && withoutSecrets(*typedBroker_) == address)
            startWith(typedBroker_);
        else if (preferences_.brokerHasPassword)
            keyring::complete(address, brokerKeyringKey, brokerPasswordVariable, this, startWith);
        else
            startWith(keyring::withPasswordFrom(brokerPasswordVariable, address).value_or(address));
    };
    // The old connection must have said "offline" before the new one says "online".
    jobs_.run([this] { watch_.holdEvents(); }, findBroker);
}

void EventSender::start(const std::optional<std::string>& broker) {
    const EventQueue::Warn warn = jobs_.relay([this](const Error& warning) { Q_EMIT warned(Text::of(warning)); });
    EventRoutes routes{.program = preferences_.hook.toStdString()};
    try {
        if (!broker)
            throw Error("The keyring has no password for %1.", {preferences_.broker.toStdString()});
        if (!broker->empty()) {
            Broker& chosen = routes.broker.emplace(*broker, preferences_.brokerAuthorities.toStdString());
            chosen.getsPictures = preferences_.brokerGetsPictures;
            chosen.role = 'w';
        }
    } catch (const Error& error) {
        warn(error);
    }
    watch_.sendEvents(routes, warn);
}

void EventSender::follow(const VisitUpdate& update) {
    // Starts only with a camera: otherwise viewing a photo would tell the broker that a running `mien watch` is
    // offline.
    if (!isStarted_ && update.source.isCameraOrStream())
        restart();
    if (watch_.countHeldEvents() >= limits::waitingEvents) // a keyring may wait to be unlocked for any length of time
        start(std::nullopt);
}

} // namespace mien
