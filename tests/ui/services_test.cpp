// The services behind the window, without the networks' threads, so that ThreadSanitizer can run this suite.
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "ui/services/people_model.h"
#include "ui/services/watch_service.h"

#include <latch>

using namespace mien;
using namespace mien::test;

class ServicesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void jobsRunInOrderAndAnswerOnTheirOwnersThread() {
        Jobs jobs;
        std::vector<int> ran;
        std::vector<int> answered;
        for (int number = 0; number < 200; ++number)
            jobs.run([&ran, number] { return ran.emplace_back(number); },
                     [&, owner = std::this_thread::get_id()](int result) {
                         answered.push_back(std::this_thread::get_id() == owner ? result : -1);
                     });
        std::string failure;
        jobs.run([] { throw Error("No luck."); }, [] {}, [&](const Error& error) { failure = error.what(); });
        MIEN_SOON(failure == "No luck.");
        QVERIFY(answered == ran && std::ranges::is_sorted(ran) && ran.size() == 200);
    }

    void aBlockedOwnerHoldsUpNoOther() {
        constexpr int owners = 40;
        std::latch allRunning(owners);
        std::array<Jobs, owners> all;
        int finished = 0;
        for (Jobs& jobs : all)
            jobs.run([&] { allRunning.arrive_and_wait(); }, [&] { ++finished; });
        MIEN_SOON(finished == owners);
    }

    void cancellingDropsWhatIsStaleButRunsEveryJob() {
        Jobs jobs;
        int ran = 0;
        QStringList answers;
        jobs.run([&] { ++ran; }, [&] { answers << "had finished"; });
        jobs.wait();
        jobs.run(
            [&, stop = jobs.token()] {
                ++ran;
                sleepUntil(Clock::now() + std::chrono::hours(1), stop);
            },
            [&] { answers << "was running"; });
        jobs.run([&] { ++ran; }, [&] { answers << "was waiting"; });
        const auto stale = jobs.relay([&] { answers << "relayed"; });
        jobs.cancel();
        stale();
        jobs.run([] {}, [&] { answers << "fresh"; });
        MIEN_SOON(!answers.isEmpty());
        QCOMPARE(answers, QStringList("fresh"));
        QCOMPARE(ran, 3);
    }

    void aRelayOutlivesItsJobs() {
        for (int round = 0; round < 50; ++round) {
            int heard = 0;
            auto jobs = std::make_unique<Jobs>();
            const std::jthread caller([tell = jobs->relay([&] {
                ++heard;
                jobs.reset();
            })](const std::stop_token& stop) {
                for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(50)))
                    tell();
            });
            while (jobs)
                QCoreApplication::processEvents();
            QCoreApplication::processEvents();
            QCOMPARE(heard, 1);
        }
    }

    void theGalleryFollowsItsOwnEditsAndAnotherProgramsAtOnce() {
        const Scratch scratch;
        Gallery(scratch / "g.db", Access::Write).add(std::array{madeUp("Ada", 1), madeUp("Bo", 2)});
        GalleryService gallery(scratch / "g.db");
        const PeopleModel people(gallery);
        const WatchService watch(gallery.watcher());
        MIEN_SOON(people.rowCount() == 2);
        const std::jthread other([file = gallery.file()] {
            for (unsigned number = 3; number < 13; ++number)
                Gallery(file, Access::Write).add(std::array{madeUp(std::to_string(number), number)});
        });
        const Person ada = Gallery(gallery.file(), Access::Read).people.named("Ada");
        gallery.edit("Renamed", [=](Gallery& file) { return file.rename(ada.id, "Ada L"); });
        gallery.remove(ada);
        int erasures = 0;
        connect(&gallery, &GalleryService::erased, &gallery, [&] { ++erasures; });
        QString announced;
        connect(&gallery, &GalleryService::announced, &gallery, [&](const QString& text) { announced = text; });
        MIEN_SOON(people.rowCount() == 11 && erasures == 1 && announced == "Removed Ada");
        gallery.undo();
        MIEN_SOON(people.rowCount() == 12 && gallery.state().find(ada.id)->name == "Ada L");
    }

    void aResultIsNotGivenToAContextThatIsGone() {
        const Scratch scratch;
        GalleryService gallery(scratch / "g.db");
        QStringList answers;
        const auto count = [](const Gallery& file) { return file.people.all().size(); };
        gallery.use(Access::Read, std::make_unique<QObject>().get(), count, [&](std::size_t) { answers << "gone"; });
        gallery.use(Access::Read, this, count, [&](std::size_t) { answers << "alive"; });
        MIEN_SOON(!answers.isEmpty());
        QCOMPARE(answers, QStringList("alive"));
    }

    void eventsChangeTheirRoutesWhileSessionsClose() {
        const Scratch scratch;
        GalleryService gallery(scratch / "g.db");
        WatchService service(gallery.watcher());
        Jobs jobs;
        std::atomic<int> running = 0;
        const Recipient idler{"idler", [&](EventQueue&, const std::stop_token& stop) {
                                  ++running;
                                  sleepUntil(Clock::now() + std::chrono::hours(1), stop);
                                  --running;
                              }};
        for (int round = 0; round < 10; ++round) {
            service.watch().sendEvents({.others = {idler}}, [](const Error&) {});
            MIEN_SOON(running == 1);
            int ended = 0;
            jobs.run([&] { service.watch().holdEvents(); }, [&] { ++ended; });
            service.close(nullptr, jobs.relay([&] { ++ended; }));
            MIEN_SOON(ended == 2);
            QCOMPARE(running, 0);
        }
    }
};

QTEST_MAIN(ServicesTest)
#include "services_test.moc"
