// What a wrong clock does to the visit log.
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/trusted_clock.h"

using namespace mien;
using namespace mien::test;

namespace {

constexpr double hour = 3600;
constexpr double day = 24 * hour;
constexpr double start = 20'000 * day;

} // namespace

class RetentionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aClockThatRunsIsTrustedAtOnce() {
        TrustedClock clock{start};
        for (int step = 0; step < 500; ++step)
            QCOMPARE(clock.observe(start + step * hour / 2), start + step * hour / 2);
    }

    void aJumpIsTrustedOnlyAfterItHasHeldForThreeDays() {
        TrustedClock clock{start};
        const double landed = start + 700 * day;
        for (int hours = 0; hours < 72; ++hours)
            QCOMPARE(clock.observe(landed + hours * hour), start + hours * hour);
        QCOMPARE(clock.observe(landed + 3 * day), landed + 3 * day);
    }

    void aComputerThatIsOffEachNightFallsNoFurtherBehind() {
        for (const bool hasBattery : {true, false}) {
            TrustedClock clock{start};
            for (int days = 1; days < 100; ++days) {
                if (!hasBattery)
                    QCOMPARE(clock.observe(60), 60);
                const double morning = start + days * day + 9 * hour;
                MIEN_AT_MOST(morning - clock.observe(morning), 4 * day);
                clock.observe(morning + hour);
            }
        }
    }

    void noClockThatIsWrongForLessThanThreeDaysGetsAheadOfTheTruth() {
        std::mt19937 random(1);
        const auto upTo = [&](double most) { return std::uniform_real_distribution(0.0, most)(random); };
        for (int round = 0; round < 200; ++round) {
            TrustedClock clock{start};
            double truth = start;
            for (int spell = 0; spell < 20; ++spell) {
                const double error = (random() % 2 == 0 ? 1 : -1) * (2 * hour + upTo(3000 * day));
                for (int look = 0; look < 4; ++look) {
                    truth += upTo(0.7 * day);
                    MIEN_AT_MOST(clock.observe(truth + error) - truth, 0);
                }
                // The clock is put right, and stays so for long enough to be seen.
                for (int look = 0; look < 2; ++look) {
                    truth += upTo(30 * day);
                    MIEN_AT_MOST(clock.observe(truth) - truth, 1e-3);
                }
            }
        }
    }

    void aJumpHidesVisitsAndStrangersButErasesThemOnlyOnceItHasHeld() {
        for (const bool hasNoteOfClock : {true, false}) {
            const Scratch scratch;
            Gallery gallery(scratch / "g.db", Access::Write);
            gallery.setVisitDays(30);
            gallery.setStrangerDays(7);
            const auto now = static_cast<double>(std::time(nullptr));
            Sample face = madeUp("", 1).samples.at(0);
            std::tie(face.id, face.enrolled) = std::pair(7, std::time(nullptr));
            gallery.strangers.store(face);
            gallery.visits.store(std::array{StoredVisit{1, {}, "", now, now, "door", 7}});
            const Database file(gallery.file(), Database::Mode::ReadWrite);
            const auto putClockAhead = [&](double seconds) {
                for (const char* change :
                     {"UPDATE visits SET arrived = arrived - ?1, departed = departed - ?1",
                      "UPDATE strangers SET seen = seen - ?1", "UPDATE clock_jumps SET landed = landed - ?1",
                      "UPDATE settings SET value = value - ?1 WHERE key = 'clock_seen'"})
                    file.run(change, seconds);
                QVERIFY(gallery.visits.isDueForUpkeep());
                gallery.visits.store({});
            };
            const auto rows = [&] {
                return file.integer("SELECT (SELECT count(*) FROM visits) + count(*) FROM strangers");
            };
            if (!hasNoteOfClock)
                file.execute("DELETE FROM settings WHERE key = 'clock_seen'");

            putClockAhead(730 * day);
            QVERIFY(gallery.visits.during().empty() && gallery.strangers.all().empty() &&
                    !gallery.visits.isDueForUpkeep());
            gallery.setVisitDays(20);
            QCOMPARE(rows(), 2);
            putClockAhead(2 * day);
            QCOMPARE(rows(), 2);
            putClockAhead(2 * day);
            QCOMPARE(rows(), 0);
        }
    }
};

QTEST_GUILESS_MAIN(RetentionTest)
#include "retention_test.moc"
