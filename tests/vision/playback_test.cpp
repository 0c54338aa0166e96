#include "tests/support/inbox.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/media/video/video_writer.h"
#include "vision/watch/session.h"

using namespace mien;
using namespace mien::test;

namespace {

/// All that a playback tells.
struct Heard {
    Playback::Events events() {
        return {opened.handler(), results.handler(), troubles.handler(), [this] { ++ends; }, failures.handler()};
    }
    double seconds() const { return results.size() > 0 ? results.last().frame.seconds : -1; }

    Inbox<SourceInfo> opened;
    Inbox<FrameResult> results;
    Inbox<std::optional<Error>> troubles;
    Inbox<Error> failures;
    std::atomic<int> ends = 0;
};

} // namespace

class PlaybackTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::filesystem::path clip_ = writeVideo(scratch_ / "clip.mp4", sideBySide, 30);
    std::filesystem::path photo_ = writePhoto(scratch_ / "hopper.jpg", portrait(Who::Hopper));

private Q_SLOTS:
    void aVideoPlaysEveryFrameAndSeeksWhilePaused() {
        Heard heard;
        Playback playback(analyzer(), {clip_}, {}, heard.events());
        MIEN_SOON(heard.ends == 1);
        QCOMPARE(heard.opened.last().kind, SourceKind::Video);
        QCOMPARE(heard.results.size(), 30U);

        playback.seek(0.5);
        MIEN_SOON(std::abs(heard.seconds() - 0.5) < 0.01);
        playback.configure({.analyses = {}});
        MIEN_SOON(!heard.results.last().faces.at(0).landmarks);
        MIEN_AT_MOST(std::abs(heard.seconds() - 0.5), 0.01);
        playback.setPaused(false);
        MIEN_SOON(heard.ends == 2);
        QCOMPARE(heard.results.size(), 46U);
    }

    void aFastVideoLeavesFramesOutButNeverTheLast() {
        for (const double speed : {0.25, 4.0}) {
            Heard heard;
            Playback playback(analyzer(), {clip_}, {.analyses = {}}, heard.events());
            MIEN_SOON(heard.ends == 1);
            playback.setManner(speed, false);
            playback.seek(speed < 1 ? 0.8 : 0);
            playback.setPaused(false);
            MIEN_SOON(heard.ends == 2);
            MIEN_AT_MOST(std::abs(heard.seconds() - 29.0 / 30), 0.01);
            QVERIFY(speed < 1 ? heard.results.size() == 36 : heard.results.size() < 60);
        }
    }

    void framesAreDueAsTheSpeedSays() {
        using namespace std::chrono_literals;
        Pace pace({}, {});
        for (const double speed : {0.25, 1.0, 4.0}) {
            pace.follow({.speed = speed}, 10);
            MIEN_AT_MOST(std::abs((pace.dueTime(18) - pace.dueTime(10)) / 1.0s - 8 / speed), 1e-6);
            QVERIFY(pace.dueTime(10) <= Clock::now());
        }
    }

    void aChangeJustBeforeAPauseReachesThePausedFrame() {
        VideoWriter writer(scratch_ / "slow.mkv");
        for (const int seconds : {0, 100, 200})
            writer.write(scene(sideBySide(0)), seconds);
        writer.finish();
        Heard heard;
        Playback playback(analyzer(), {scratch_ / "slow.mkv"}, {}, heard.events());
        MIEN_SOON(heard.results.size() == 1);
        playback.configure({.forHiding = true});
        QTest::qWait(100);
        playback.setPaused(true);
        MIEN_SOON(heard.results.last().settings.forHiding);
        QCOMPARE(heard.seconds(), 0);
    }

    void aPhotoIsAnalysedAgainOnlyForOtherSettings() {
        Heard heard;
        Playback playback(analyzer(), {photo_}, {}, heard.events());
        MIEN_SOON(heard.results.size() == 1);
        playback.configure({});
        QTest::qWait(100);
        playback.configure({.analyses = {}});
        MIEN_SOON(!heard.results.last().faces.at(0).landmarks);
        QCOMPARE(heard.results.size(), 2U);
    }

    void aPausedLiveSourceHoldsItsFrame() {
        Heard heard;
        Playback playback(analyzer(), {"demo"}, {}, heard.events());
        MIEN_SOON(heard.results.size() > 0);
        playback.setPaused(true);
        const auto secondsAfterChange = [&](int minFace) {
            playback.configure({.minFace = minFace});
            const bool came = QTest::qWaitFor([&] { return heard.results.last().settings.minFace == minFace; }, 60'000);
            return came ? heard.seconds() : NAN;
        };
        const double held = secondsAfterChange(50);
        QVERIFY(secondsAfterChange(60) == held);
        playback.setPaused(false);
        MIEN_SOON(heard.seconds() > held);
    }

    void aFileThatCannotBePlayedFails() {
        Heard heard;
        const Playback playback(analyzer(), {scratch_ / "absent.mp4"}, {}, heard.events());
        MIEN_SOON(heard.failures.size() == 1);
        MIEN_CONTAINS(heard.failures.last().what(), "absent.mp4 doesn't exist");
        QCOMPARE(heard.opened.size(), 0U);
    }

    void aVideoThatIsCutShortPlaysAndSaysSo() {
        const std::string whole = readFile(writeVideo(scratch_ / "whole.mkv", crossing, 60));
        Heard heard;
        const Playback playback(analyzer(), {scratch_.write("cut.mkv", whole.substr(0, whole.size() * 2 / 3))}, {},
                                heard.events());
        MIEN_SOON(heard.ends == 1);
        QVERIFY(heard.results.size() > 0);
        MIEN_CONTAINS(heard.troubles.last().value().what(), "cut short");
    }

    void aSessionNamesFromTheGalleryAsItChanges() {
        for (const std::string& address :
             {writePhoto(scratch_ / "collins.jpg", portrait(Who::Collins)).string(), std::string("demo")}) {
            const Scratch home;
            Heard heard;
            GalleryWatcher watcher(home / "g.db");
            const Session session(analyzer(), watcher, {{address}, {}, heard.events()});
            const auto isNamed = [&] {
                return std::ranges::any_of(heard.results.last().faces,
                                           [](const Face& face) { return face.identity.has_value(); });
            };
            MIEN_SOON(heard.results.size() > 0);
            Gallery other(home / "g.db", Access::Write);
            other.add(std::array{enrolmentOf(Who::Collins)});
            MIEN_SOON(isNamed());
            other.remove(other.people.named("Collins").id);
            MIEN_SOON(!isNamed());
        }
    }
};

QTEST_GUILESS_MAIN(PlaybackTest)
#include "playback_test.moc"
