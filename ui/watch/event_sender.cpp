#include "ui/watch/event_sender.h"

#include "ui/common/text.h"
#include "ui/watch/recipients.h"
#include "vision/base/limits.h"
#include "vision/media/streams/address_secrets.h"
#include "vision/watch/events/broker.h"
#include "vision/watch/events/hook.h"

namespace mien {

EventSender::EventSender(const Preferences& preferences, const CameraWall& wall, std::filesystem::path gallery)
    : preferences_(preferences), wall_(wall), gallery_(std::move(gallery)) {
    connect(&wall, &CameraWall::changed, this, [this] {
        if (hub_ && !preferences_.broker.isEmpty() && announced_ != wall_.names())
            restart();
    });
}

EventSender::~EventSender() {
    hub_.reset();
    pool_.waitForDone();
}

void EventSender::restart(const std::optional<std::string>& broker) {
    if (broker)
        typedBroker_ = broker;
    const auto startIfLatest = [this, own = ++restarts_](const std::optional<std::string>& address) {
        if (own == restarts_)
            start(address);
    };
    // The old one must have said "offline" before the new one says "online".
    runInBackground(
        pool_, this, [old = std::move(hub_)]() mutable { old.reset(); },
        [this, startIfLatest] {
            const std::string address = preferences_.broker.toStdString();
            if (typedBroker_ && withoutSecrets(*typedBroker_) == address)
                startIfLatest(typedBroker_);
            else if (preferences_.brokerHasPassword)
                keyring::complete(address, brokerKeyringKey, brokerPasswordVariable, this, startIfLatest);
            else
                startIfLatest(keyring::withPasswordFrom(brokerPasswordVariable, address).value_or(address));
        });
}

void EventSender::start(const std::optional<std::string>& broker) {
    const auto warn = [this](const Error& warning) {
        QMetaObject::invokeMethod(
            this, [this, warning] { Q_EMIT warned(Text::of(warning)); }, Qt::QueuedConnection);
    };
    std::vector<Recipient> recipients;
    if (!preferences_.hook.isEmpty())
        recipients.push_back(hookRecipient(preferences_.hook.toStdString()));
    try {
        if (!broker)
            throw Error("The keyring has no password for %1.", {preferences_.broker.toStdString()});
        if (!broker->empty())
            recipients.push_back(
                brokerRecipient(Broker(*broker, preferences_.brokerAuthorities.toStdString()), wall_.names()));
    } catch (const Error& error) {
        warn(error);
    }
    announced_ = wall_.names();
    hub_ = std::make_shared<EventHub>(recipients, warn, gallery_);
    for (const VisitUpdate& update : std::exchange(missed_, {}))
        hub_->tell(update);
}

void EventSender::follow(const VisitUpdate& update) {
    if (!update.source.isCameraOrStream())
        return;
    // Not sooner, or looking at a photo would tell the broker that a running `mien watch` has gone.
    if (restarts_ == 0)
        restart();
    if (hub_)
        return hub_->tell(update);
    VisitUpdate news = update;
    std::erase_if(news.events, [](const VisitEvent& event) { return event.kind == VisitEvent::Kind::Continues; });
    if (!news.events.empty())
        missed_.push_back(std::move(news));
    if (missed_.size() == limits::waitingEvents) // a keyring may wait to be unlocked for any length of time
        start(std::nullopt);
}

} // namespace mien
