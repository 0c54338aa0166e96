#include "tests/support/events.h"
#include "tests/support/services.h"
#include "vision/watch/events/broker.h"
#include "vision/watch/events/hook.h"

#include <QJsonArray>

using namespace mien;
using namespace mien::test;
using namespace std::chrono_literals;

namespace {

const std::string hostileName = "$(touch pwned); `x` \"#/+\" {{ 1 }} \\ é";

std::filesystem::path script(const Scratch& scratch, const std::string& lines) {
    std::filesystem::path file = scratch.write("a hook", "#!/bin/sh\ncd \"${0%/*}\"\n" + lines + '\n');
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
    return file;
}

std::function<Listing()> listing(const Listing& fixed) {
    return [fixed] { return fixed; };
}

} // namespace

class RecipientsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aHookGetsTheLineAndNothingElse() {
        const Scratch scratch;
        Inbox<Error> warnings;
        qputenv("MIEN_MQTT_PASSWORD", "secret");
        qputenv("MIEN_PASSWORD_DOOR", "secret");
        qputenv("MIEN_ADDRESS_DOOR", "secret");
        {
            EventHub hub({hookRecipient(script(scratch, "cat >>lines; echo $# >count; env >environment"))},
                         warnings.handler(), {}, std::stop_token());
            comeAndGo(hub, 1, hostileName);
        }
        const QStringList lines = toQString(readFile(scratch / "lines")).split('\n');
        QCOMPARE(lines.size(), 3);
        QCOMPARE(jsonIn(lines[1])["name"], toQString(hostileName));
        QCOMPARE(readFile(scratch / "count"), "0\n");
        QVERIFY(!toQString(readFile(scratch / "environment")).contains("=secret"));
        QVERIFY(!std::filesystem::exists(scratch / "pwned"));
        QCOMPARE(allOf(warnings), "");
    }

    void aHookThatFailsIsNamedOnceAndTheNextEventStillComes() {
        for (const auto& [lines, words] : std::map<std::string, std::string>{
                 {"exit 3", "failed with status 3"}, {"kill -9 $$", "signal 9"}, {"sleep 600", "was stopped"}}) {
            const Scratch scratch;
            Inbox<Error> warnings;
            {
                EventHub hub(
                    {hookRecipient(script(scratch, "printf x >>runs; " + lines), lines == "sleep 600" ? 2s : 60s)},
                    warnings.handler(), {}, std::stop_token());
                comeAndGo(hub, 1);
            }
            QCOMPARE(warnings.size(), 1U);
            MIEN_CONTAINS(allOf(warnings), words);
            QCOMPARE(readFile(scratch / "runs"), "xx");
        }
    }

    void aBrokersAddressIsChecked() {
        const Broker broker("MQTTS://me:p@ss%2Fword@Host.local/home/office/");
        QCOMPARE(std::tie(broker.host, broker.port, broker.password, broker.baseTopic),
                 std::tuple("host.local", 8883, "p@ss/word", "home/office"));
        QCOMPARE(Broker("mqtt://[::1]:1884").baseTopic, "mien");
        for (const char* url :
             {"host", "http://host", "mqtt://", "mqtt://me:secret@host:70000", "mqtt://host/a/#", "mqtt://host/+",
              "mqtt://host/$SYS", "mqtt://:secret@host", "mqtt://me:a@b/secret@host", "mqtt://me:2024#secret@host"}) {
            const QString error = toQString(errorOf([&] { static_cast<void>(Broker(url)); }));
            QVERIFY2(!error.contains("nothing was thrown") && !error.contains("secret"), url);
        }
    }

    void homeAssistantFindsEveryTopicThatIsPublished() {
        Mosquitto mosquitto;
        mosquitto.start();
        Inbox<Error> warnings;
        std::optional<EventHub> hub;
        hub.emplace(std::vector{brokerRecipient(Broker(mosquitto.url()), listing({{"Hall"}}))}, warnings.handler());
        hub->tell(updateOf(VisitEvent::Kind::Arrived, 1, hostileName, "a/#+"));
        hub->tell(updateOf(VisitEvent::Kind::Arrived, 2, "", "a/#+"));
        MIEN_SOON(mosquitto.heard().filter("mien/a___/event {").size() == 2);
        const QJsonObject event = jsonIn(mosquitto.heard().filter("mien/a___/event {")[0]);
        QCOMPARE(event["name"], toQString(hostileName));
        QCOMPARE(event["event_type"], "arrived");
        QCOMPARE(jsonIn(mosquitto.retained("mien/a___/people")),
                 QJsonObject({{"count", 2}, {"names", QJsonArray{toQString(hostileName)}}, {"strangers", 1}}));
        QCOMPARE(mosquitto.retained("mien/a___/event"), "");
        QCOMPARE(mosquitto.retained("mien/status"), "online");

        QStringList configs = mosquitto.heard().filter(QRegularExpression("^homeassistant/"));
        configs.removeDuplicates(); // the listener gets what is retained again as it subscribes
        QCOMPARE(configs.size(), 6);
        for (const QString& line : configs) {
            const QJsonObject config = jsonIn(mosquitto.retained(line.section(' ', 0, 0)));
            QVERIFY2(line.contains(QRegularExpression("^homeassistant/(event|sensor|binary_sensor)/[\\w-]+/config ")),
                     qPrintable(line));
            QCOMPARE(configs.filter('"' + config["unique_id"].toString() + '"').size(), 1);
            QCOMPARE(config["availability"][0]["topic"], "mien/status");
            const QString topic = config["state_topic"].toString();
            if (topic.endsWith("/event"))
                QVERIFY(config["event_types"].toArray().contains(event["event_type"]));
            else
                QVERIFY(!mosquitto.retained(topic).isEmpty());
        }

        hub->tell(updateOf(VisitEvent::Kind::Down, 3, "", "Hall"));
        MIEN_SOON(mosquitto.retained("mien/hall/status") == "offline");
        hub.reset();
        QCOMPARE(mosquitto.retained("mien/status"), "offline");
        QCOMPARE(jsonIn(mosquitto.retained("mien/a___/people")).value("names"), QJsonValue(QJsonArray()));
        QCOMPARE(allOf(warnings), "");
    }

    void eventsWaitWhileTheBrokerIsAway() {
        Mosquitto mosquitto;
        mosquitto.start();
        mosquitto.stop();
        Inbox<Error> warnings;
        EventHub hub({brokerRecipient(Broker(mosquitto.url() + "/office"), listing({{"door"}}))}, warnings.handler());
        for (int round = 1; round <= 2; ++round) {
            comeAndGo(hub, round);
            MIEN_SOON(warnings.size() > 0 && toQString(warnings.last().what()).contains("can't be reached"));
            mosquitto.start();
            MIEN_SOON(mosquitto.heard().filter("office/door/event {").size() == 2 * qsizetype{round});
            MIEN_CONTAINS(warnings.last().what(), "works again");
            QCOMPARE(mosquitto.retained("office/status"), "online");
            QVERIFY(!mosquitto.retained("homeassistant/event/office-door-visitor/config").isEmpty());
            mosquitto.stop();
        }
    }

    void tlsNeedsATrustedCertificateForThatHostAndTheRightPassword() {
        Mosquitto mosquitto("right", true);
        Mosquitto misnamed("right", true, "127.0.0.2");
        mosquitto.start();
        misnamed.start();
        const auto refusal = [](const Broker& broker) {
            Inbox<Error> warnings;
            const EventHub hub({brokerRecipient(broker, listing({}))}, warnings.handler());
            return QTest::qWaitFor([&] { return warnings.size() > 0; }, 60'000) ? allOf(warnings) : QString();
        };
        MIEN_CONTAINS(refusal(Broker(mosquitto.url("me:right@"))), "certificate");
        MIEN_CONTAINS(refusal(Broker(misnamed.url("me:right@"), misnamed.certificate())), "certificate");
        MIEN_CONTAINS(refusal(Broker(mosquitto.url("me:wrong@"), mosquitto.certificate())), "password");
        QVERIFY(mosquitto.heard().isEmpty() && misnamed.heard().isEmpty());

        for (const bool bySystem : {false, true}) {
            if (bySystem)
                qputenv("SSL_CERT_FILE", mosquitto.certificate().c_str());
            EventHub hub({brokerRecipient(Broker(mosquitto.url("me:right@"), bySystem ? "" : mosquitto.certificate()),
                                          listing({}))},
                         {});
            comeAndGo(hub, 1);
            MIEN_SOON(mosquitto.heard().filter("mien/door/event {").size() == (bySystem ? 4 : 2));
        }
    }
};

QTEST_GUILESS_MAIN(RecipientsTest)
#include "recipients_test.moc"
