#include "tests/support/events.h"
#include "tests/support/scenes.h"
#include "vision/base/limits.h"
#include "vision/watch/events/topics.h"

#include <latch>
#include <random>

using namespace mien;
using namespace mien::test;
using namespace std::chrono_literals;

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
                 "{\"event\":\"arrived\",\"camera\":\"door\",\"time\":0.3,\"visit\":7,\"name\":\"A\",\"blinked\":null,"
                 "\"live\":null}");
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
            comeAndGo(*hub, id);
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
            EventHub hub({recipientOf("slow", slowly)}, warnings.handler(), {}, std::stop_token());
            for (int id = 0; id < 1500; ++id)
                comeAndGo(hub, id);
            hub.tell(updateOf(VisitEvent::Kind::Arrived, 5, "Bo"));
        }
        QCOMPARE(got.size(), 3002U);
        QVERIFY(got.last().kind == WatchEvent::Kind::Left && got.last().name == "Bo");
        QCOMPARE(allOf(warnings), "");
    }

    void eventsThatWaitNameNobodyWhoWasErased() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.add(std::array{madeUp("Ada", 1), madeUp("Bo", 2), madeUp("Cy", 3)});
        Inbox<Error> warnings;
        Inbox<WatchEvent> got;
        std::latch released(1);
        const auto stuck = [&](const WatchEvent& event, const std::stop_token&) {
            got.handler()(event);
            released.wait();
        };
        {
            EventHub hub({recipientOf("slow", stuck)}, warnings.handler(), gallery.file());
            const auto tell = [&](VisitEvent::Kind kind, std::int64_t id, const std::string& name) {
                VisitUpdate update = updateOf(kind, id, name);
                update.events[0].visit.person =
                    name.empty() ? std::nullopt : std::optional(gallery.people.named(name).id);
                hub.tell(update);
            };
            tell(VisitEvent::Kind::Arrived, 1, "Bo");
            tell(VisitEvent::Kind::Arrived, 2, "");
            tell(VisitEvent::Kind::Named, 2, "Ada");
            tell(VisitEvent::Kind::Arrived, 3, "Cy");
            tell(VisitEvent::Kind::Left, 1, "Bo");
            gallery.merge(gallery.people.named("Cy").id, gallery.people.named("Ada").id);
            gallery.remove(gallery.people.named("Ada").id);
            released.count_down();
        }
        std::string story;
        for (const WatchEvent& event : got.all()) {
            story += WatchEvent::kindNames.at(static_cast<std::size_t>(event.kind)) + (':' + event.name) + '(';
            for (const std::string& name : event.present)
                story += name + ',';
            story += ") ";
        }
        QCOMPARE(story, "arrived:Bo(Bo,) arrived:(Bo,,) arrived:(Bo,,,) left:Bo(,,) left:(,) left:() ");

        Topics topics("mien");
        topics.follow({.camera = "door", .present = {"Ada", "Bo"}, .people = {{"Ada", 1}, {"Bo", 2}}});
        topics.forget([](std::int64_t person) { return person == 1; });
        std::string retained;
        for (const Message& message : topics.state())
            retained += message.payload;
        MIEN_CONTAINS(retained, R"("names":["Bo"],"strangers":1)");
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
};

QTEST_GUILESS_MAIN(EventsTest)
#include "events_test.moc"
