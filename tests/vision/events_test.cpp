#include "tests/support/inbox.h"
#include "tests/support/scenes.h"
#include "tests/support/services.h"
#include "vision/events/broker.h"
#include "vision/events/event_hub.h"
#include "vision/events/hook.h"
#include "vision/limits.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <latch>
#include <random>

using namespace mien;
using namespace mien::test;
using namespace std::chrono_literals;

namespace {

const std::string hostileName = "$(touch pwned); `x` \"#/+\" {{ 1 }} \\ é";

VisitUpdate updateOf(VisitEvent::Kind kind, std::int64_t id, const std::string& name,
                     const std::string& camera = "door") {
    Visit visit;
    std::tie(visit.id, visit.name) = std::tie(id, name);
    return {{SourceKind::Video, "clip"}, 1.5, {{kind, visit}}, camera};
}

void visit(EventHub& hub, std::int64_t id, const std::string& name = "Ada") {
    hub.tell(updateOf(VisitEvent::Kind::Arrived, id, name));
    hub.tell(updateOf(VisitEvent::Kind::Left, id, name));
}

QString allOf(const Inbox<Error>& warnings) {
    QString text;
    for (const Error& warning : warnings.all())
        text += warning.what();
    return text;
}

std::filesystem::path script(const Scratch& scratch, const std::string& lines) {
    std::filesystem::path file = scratch.write("a hook", "#!/bin/sh\ncd \"${0%/*}\"\n" + lines + '\n');
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
    return file;
}

QJsonObject jsonIn(const QString& text) {
    return QJsonDocument::fromJson(text.mid(text.indexOf('{')).toUtf8()).object();
}

} // namespace

class EventsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyArrivalGetsOneDepartureWhateverTheTracksDo() {
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937 random(seed);
            VisitLog log;
            Announcer announcer;
            std::vector<WatchEvent> told;
            std::map<int, PersonId> tracks;
            for (int step = 0; step < 600; ++step) {
                if (const int track = static_cast<int>(random() % 4); random() % 12 == 0 && tracks.erase(track) == 0)
                    tracks[track] = 0;
                else if (tracks.contains(track) && random() % 15 == 0)
                    tracks[track] = static_cast<PersonId>(random() % 3);
                std::vector<Face> faces;
                for (const auto& [track, person] : tracks) {
                    faces.emplace_back().track = track + 4 * (step / 100);
                    if (person != 0)
                        faces.back().identity = {person, std::to_string(person)};
                }
                log.add(faces, step * 0.2);
                if (random() % 300 == 0)
                    log.follow({}); // everyone is erased
                if (step == 599)
                    log.endAll();
                std::ranges::copy(announcer.follow({{}, log.now(), log.takeEvents()}), std::back_inserter(told));
            }
            QVERIFY(announcer.endAll().empty() && told.back().present.empty());
            std::map<std::int64_t, std::string> stories;
            for (const WatchEvent& event : told)
                stories[event.visit] += WatchEvent::kindNames.at(static_cast<std::size_t>(event.kind))[0];
            QCOMPARE(stories.rbegin()->first, std::ssize(stories));
            for (const auto& [id, story] : stories)
                QVERIFY2(story == "al" || story == "anl",
                         qPrintable(QString("seed %1: %2").arg(seed).arg(story.c_str())));
        }
    }

    void aCameraThatIsOpenedAnewIsDownOnceAndThenUp() {
        Announcer announcer;
        QCOMPARE(announcer.follow(updateOf(VisitEvent::Kind::Down, 1, "")).size(), 1U);
        QVERIFY(announcer.follow(updateOf(VisitEvent::Kind::Left, 1, "")).empty());
        QVERIFY(announcer.follow(updateOf(VisitEvent::Kind::Down, 2, "")).empty());
        VisitUpdate working = updateOf(VisitEvent::Kind::Continues, 3, "");
        working.hasPictures = true;
        QVERIFY(announcer.follow(working).at(0).kind == WatchEvent::Kind::CameraUp);
        QVERIFY(announcer.follow(working).empty());
    }

    void anEventIsOneLineOfJson() {
        QCOMPARE((WatchEvent{WatchEvent::Kind::Arrived, "door", 0.3000001, false, 7, "A"}.json()),
                 "{\"event\":\"arrived\",\"camera\":\"door\",\"time\":0.3,\"visit\":7,\"name\":\"A\"}");
        qputenv("TZ", "XYZ-2");
        tzset();
        QCOMPARE((WatchEvent{WatchEvent::Kind::CameraDown, "door", 60}.json()),
                 "{\"event\":\"camera-down\",\"camera\":\"door\",\"time\":\"1970-01-01T02:01:00+02:00\"}");
        QVERIFY(jsonIn(toQString(WatchEvent{WatchEvent::Kind::Left, "\xff\n"}.json()))["name"].isNull());
    }

    void aStuckRecipientLosesTheOldestAndHoldsUpNobody() {
        Inbox<Error> warnings;
        Inbox<WatchEvent> slow;
        Inbox<WatchEvent> quick;
        std::latch released(1);
        const auto stuck = [&](const WatchEvent& event, const std::stop_token&) {
            slow.handler()(event);
            released.wait();
        };
        std::optional<EventHub> hub;
        hub.emplace(std::vector{recipientOf("the slow one", stuck),
                                recipientOf("quick", [&](const WatchEvent& event,
                                                         const std::stop_token&) { quick.handler()(event); })},
                    warnings.handler());
        hub->tell(updateOf(VisitEvent::Kind::Arrived, 0, "Ada"));
        while (slow.size() == 0)
            std::this_thread::yield();
        for (int id = 1; id <= 600; ++id) {
            visit(*hub, id);
            while (id == 300 && quick.size() < 601)
                std::this_thread::yield();
        }
        hub->tell(updateOf(VisitEvent::Kind::Left, 0, "Ada"));
        released.count_down();
        hub.reset();
        QCOMPARE(quick.size(), 1202U);
        QCOMPARE(slow.size(), 1U + limits::waitingEvents);
        QCOMPARE(slow.last().visit, 1);
        QCOMPARE(warnings.size(), 2U);
        MIEN_CONTAINS(allOf(warnings), "never reached the slow one: 201.");
    }

    void filesWaitForASlowRecipientAndTheEndOwesDepartures() {
        Inbox<Error> warnings;
        Inbox<WatchEvent> got;
        {
            const auto slowly = [&](const WatchEvent& event, const std::stop_token&) {
                std::this_thread::sleep_for(100us);
                got.handler()(event);
            };
            EventHub hub({recipientOf("slow", slowly)}, warnings.handler(), std::stop_token());
            for (int id = 0; id < 1500; ++id)
                visit(hub, id);
            hub.tell(updateOf(VisitEvent::Kind::Arrived, 5, "Bo"));
        }
        QCOMPARE(got.size(), 3002U);
        QVERIFY(got.last().kind == WatchEvent::Kind::Left && got.last().name == "Bo");
        QCOMPARE(allOf(warnings), "");
    }

    void aHookGetsTheLineAndNothingElse() {
        const Scratch scratch;
        Inbox<Error> warnings;
        qputenv("MIEN_MQTT_PASSWORD", "secret");
        qputenv("MIEN_PASSWORD_DOOR", "secret");
        {
            EventHub hub({hookRecipient(script(scratch, "cat >>lines; echo $# >count; env >environment"))},
                         warnings.handler(), std::stop_token());
            visit(hub, 1, hostileName);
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
                    warnings.handler(), std::stop_token());
                visit(hub, 1);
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

    void anyNameGivesTopicsOfTheSameShape() {
        std::mt19937 random(1);
        for (int round = 0; round < 500; ++round) {
            std::string name(1 + random() % 20, ' ');
            std::ranges::generate(name, [&] { return static_cast<char>(random()); });
            const std::string slug = slugOf(name);
            QVERIFY(!slug.empty() &&
                    slug.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos);
        }
        QCOMPARE(slugOf("Front door"), "front_door");
        QVERIFY(slugOf("玄関") != slugOf("廊下"));
    }

    void homeAssistantFindsEveryTopicThatIsPublished() {
        Mosquitto mosquitto;
        mosquitto.start();
        Inbox<Error> warnings;
        std::optional<EventHub> hub;
        hub.emplace(std::vector{brokerRecipient(Broker(mosquitto.url()), {"Hall"})}, warnings.handler());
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
        QCOMPARE(jsonIn(mosquitto.retained("mien/a___/people"))["names"], QJsonArray());
        QCOMPARE(allOf(warnings), "");
    }

    void eventsWaitWhileTheBrokerIsAway() {
        Mosquitto mosquitto;
        mosquitto.start();
        mosquitto.stop();
        Inbox<Error> warnings;
        EventHub hub({brokerRecipient(Broker(mosquitto.url() + "/office"), {"door"})}, warnings.handler());
        for (int round = 1; round <= 2; ++round) {
            visit(hub, round);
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
            const EventHub hub({brokerRecipient(broker, {})}, warnings.handler());
            return QTest::qWaitFor([&] { return warnings.size() > 0; }, 60'000) ? allOf(warnings) : QString();
        };
        MIEN_CONTAINS(refusal(Broker(mosquitto.url("me:right@"))), "certificate");
        MIEN_CONTAINS(refusal(Broker(misnamed.url("me:right@"), misnamed.certificate())), "certificate");
        MIEN_CONTAINS(refusal(Broker(mosquitto.url("me:wrong@"), mosquitto.certificate())), "password");
        QVERIFY(mosquitto.heard().isEmpty() && misnamed.heard().isEmpty());

        for (const bool bySystem : {false, true}) {
            if (bySystem)
                qputenv("SSL_CERT_FILE", mosquitto.certificate().c_str());
            EventHub hub(
                {brokerRecipient(Broker(mosquitto.url("me:right@"), bySystem ? "" : mosquitto.certificate()), {})}, {});
            visit(hub, 1);
            MIEN_SOON(mosquitto.heard().filter("mien/door/event {").size() == (bySystem ? 4 : 2));
        }
    }
};

QTEST_GUILESS_MAIN(EventsTest)
#include "events_test.moc"
