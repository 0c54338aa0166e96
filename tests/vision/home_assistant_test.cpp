#include "tests/support/inbox.h"
#include "tests/support/services.h"
#include "vision/watch/events/broker.h"
#include "vision/watch/events/event_hub.h"

#include "tests/support/events.h"

using namespace mien;
using namespace mien::test;

namespace {

/// A hub that publishes a listing which the test changes.
class Publisher {
public:
    Publisher(const Broker& broker, const Listing& first) {
        list(first);
        hub.emplace(std::vector{brokerRecipient(broker,
                                                [shared = shared_] {
                                                    const std::lock_guard lock(shared->first);
                                                    return shared->second;
                                                })},
                    [](const Error&) {});
    }

    void list(const Listing& listing) {
        const std::lock_guard lock(shared_->first);
        shared_->second = listing;
    }

    void tell(VisitEvent::Kind kind, std::int64_t id, const std::string& camera, std::optional<bool> isLive = true) {
        VisitUpdate update = updateOf(kind, id, "Ada", camera);
        update.source.kind = SourceKind::Stream;
        Visit& visit = update.events[0].visit;
        visit.person = 7;
        visit.left = 1.7e9 + static_cast<double>(id);
        visit.isLive = isLive;
        visit.face = std::make_shared<const Sample>(Sample{{}, {'J', 'P', 'G'}});
        hub.value().tell(update);
    }

private:
    std::shared_ptr<std::pair<std::mutex, Listing>> shared_ = std::make_shared<std::pair<std::mutex, Listing>>();

public:
    std::optional<EventHub> hub;
};

const QString presenceConfig = "homeassistant/binary_sensor/mien-person-7-presence/config";

} // namespace

class HomeAssistantTest : public QObject {
    Q_OBJECT

    using enum VisitEvent::Kind;

private Q_SLOTS:
    void aChosenPersonIsInViewWhileAnyCameraSeesThemAndNoPrintCounts() {
        Mosquitto mosquitto;
        mosquitto.start();
        Publisher mien(Broker(mosquitto.url()), {{"door", "yard"}, {}, {{7, "Ada"}}});
        MIEN_SOON(mosquitto.retained("mien/people/7/presence") == "OFF");
        QCOMPARE(jsonIn(mosquitto.retained(presenceConfig)).value("state_topic"), "mien/people/7/presence");
        const auto afterEvents = [&](int count) {
            return QTest::qWaitFor([&] { return mosquitto.heard().filter("/event {").size() >= count; }, 20'000)
                       ? mosquitto.retained("mien/people/7/presence")
                       : QString();
        };
        mien.tell(Arrived, 9, "door", false);
        QCOMPARE(afterEvents(1), "OFF");
        mien.tell(Arrived, 2, "door");
        mien.tell(Arrived, 3, "yard");
        mien.tell(Left, 2, "door");
        QCOMPARE(afterEvents(4), "ON");
        mien.tell(Left, 3, "yard");
        QCOMPARE(afterEvents(5), "OFF");
        QCOMPARE(QDateTime::fromString(mosquitto.retained("mien/people/7/last_seen"), Qt::ISODate).toSecsSinceEpoch(),
                 1'700'000'003);
        mien.tell(Continues, 9, "door", true);
        MIEN_SOON(mosquitto.retained("mien/people/7/presence") == "ON");
        QCOMPARE(mosquitto.heard().filter("/event {").size(), 5);
        QVERIFY(mosquitto.heard().filter("picture").isEmpty());
    }

    void picturesAreSentIfSwitchedOnAndNeverRetained() {
        Mosquitto mosquitto;
        mosquitto.start();
        Broker broker(mosquitto.url());
        broker.getsPictures = true;
        Publisher mien(broker, {{"door"}});
        mien.tell(Arrived, 1, "door");
        MIEN_SOON(mosquitto.heard().contains("mien/door/picture JPG"));
        QCOMPARE(jsonIn(mosquitto.retained("homeassistant/image/mien-door-picture/config")).value("image_topic"),
                 "mien/door/picture");
        QCOMPARE(mosquitto.retained("mien/door/picture"), "");
        QVERIFY(mosquitto.heard().filter("mien/people/").isEmpty());
    }

    void renamingForgettingAndErasingClearWhatWasRetained() {
        Mosquitto mosquitto;
        mosquitto.start();
        Publisher mien(Broker(mosquitto.url()), {{"door", "yard"}, {}, {{7, "Ada"}}});
        mien.tell(Arrived, 1, "door");
        mien.tell(Arrived, 2, "yard");
        MIEN_SOON(mosquitto.retained("mien/yard/people").contains("Ada"));
        mien.list({{"door", "garden"}, {}, {{7, "Lovelace"}}});
        MIEN_SOON(mosquitto.retained(presenceConfig).contains("Lovelace"));
        mien.tell(Left, 2, "yard");
        mien.list({{"door", "garden"}});
        MIEN_SOON(mosquitto.retained(presenceConfig).isEmpty());
        for (const char* filter : {"mien/yard/#", "mien/people/#", "homeassistant/+/mien-yard-people/config"})
            QCOMPARE(mosquitto.retained(filter), "");
        QCOMPARE(mosquitto.retained("mien/garden/status"), "online");
        QCOMPARE(mosquitto.heard().filter("mien/door/event {").size(), 1);
    }

    void whatWentWhileMienWasOffIsClearedAndNothingOfAnyoneElse() {
        Mosquitto mosquitto;
        mosquitto.start();
        const Listing all{{"door", "yard", "shed"}, {}, {{7, "Ada"}}};
        {
            Publisher mien(Broker(mosquitto.url()), all);
            const Publisher upstairs(Broker(mosquitto.url() + "/mien/upstairs"), all);
            mien.tell(Arrived, 1, "door");
            MIEN_SOON(mosquitto.retained("mien/upstairs/status") == "online" &&
                      !mosquitto.retained("mien/people/7/last_seen").isEmpty());
        }
        Publisher mien(Broker(mosquitto.url()), {.cameras = {"door"}, .spared = {"shed"}, .lacksPeople = true});
        MIEN_SOON(mosquitto.retained("mien/yard/#").isEmpty());
        QVERIFY(!mosquitto.retained(presenceConfig).isEmpty());
        mien.list({{"door"}, {"shed"}});
        MIEN_SOON(mosquitto.retained("mien/people/#").isEmpty() && mosquitto.retained(presenceConfig).isEmpty());
        for (const char* filter : {"mien/shed/#", "mien/upstairs/yard/#", "mien/upstairs/people/#"})
            QVERIFY2(!mosquitto.retained(filter).isEmpty(), filter);
    }
};

QTEST_GUILESS_MAIN(HomeAssistantTest)
#include "home_assistant_test.moc"
