#include "tests/support/fake_camera.h"
#include "tests/support/window.h"

#include <QSignalSpy>

using namespace mien;
using namespace mien::test;

class RestingTest : public QObject {
    Q_OBJECT

    /// Whether the frames stop, once those under way have come.
    static bool fallsStill(Desk& desk) {
        return QTest::qWaitFor(
            [&] {
                const ViewFramePtr before = desk.frame();
                QTest::qWait(500);
                return desk.frame() == before;
            },
            30'000);
    }

    static bool goesOn(Desk& desk) {
        const QSignalSpy frames(&desk.window->feed().presenter(), &Presenter::frameChanged);
        return QTest::qWaitFor([&] { return frames.size() > 10; }, 60'000);
    }

private Q_SLOTS:
    void cleanup() { unplugAll(); }

    void theDemoRestsBehindEveryOtherPageUnlessItIsRecorded() {
        Desk desk;
        desk.launch("demo");
        for (const char* page : {"place-photos", "place-person", "place-blur"}) {
            QVERIFY(goesOn(desk));
            desk.trigger(page);
            QVERIFY2(fallsStill(desk), page);
            desk.trigger("place-camera");
        }
        QVERIFY(goesOn(desk));
        desk.trigger("record");
        desk.trigger("place-photos");
        QVERIFY(goesOn(desk));
        desk.trigger("record");
        QVERIFY(fallsStill(desk));
    }

    void aVideoWaitsWhereItWas() {
        Desk desk;
        desk.launch(convertVideo(writeVideo(desk.home / "fast.mp4", sideBySide, 40),
                                 {"-vf", "setpts=15*PTS", "-r", "5"}, desk.home / "clip.mp4"));
        MIEN_SOON(desk.frame());
        desk.trigger("place-photos");
        QVERIFY(fallsStill(desk) && !desk.window->feed().hasEnded());
        const double seconds = desk.frame()->result.frame.seconds;
        desk.trigger("place-camera");
        MIEN_SOON(desk.frame()->result.frame.seconds > seconds);
    }

    void aCameraGoesOnOnlyWhileItsVisitsAreLogged() {
        plugIn(0, {.picture = [](int) { return scene(sideBySide(0)); }});
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.frame());
        desk.trigger("place-photos");
        QVERIFY(goesOn(desk));
        desk.trigger("names");
        QVERIFY(fallsStill(desk));
        desk.trigger("names");
        QVERIFY(goesOn(desk));
    }
};

QTEST_MAIN(RestingTest)
#include "resting_test.moc"
