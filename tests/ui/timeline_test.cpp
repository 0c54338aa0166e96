#include "tests/support/fake_camera.h"
#include "tests/support/window.h"
#include "ui/viewer/timeline/charts.h"
#include "vision/pipeline/analyse.h"
#include "vision/study/summary.h"

using namespace mien;
using namespace mien::test;

namespace {

const FaceHistory& historyOf(Desk& desk) {
    return desk.window->history();
}

std::set<int> chartedTracks(Desk& desk) {
    const std::vector<Subject>& subjects = desk.child<Charts>("Charts").content().subjects;
    return subjects.empty() ? std::set<int>() : subjects.front().tracks;
}

double shownSeconds(Desk& desk) {
    return desk.frame() ? desk.frame()->result.frame.seconds : -1;
}

std::string analysedAsCsv(const std::string& file, const std::shared_ptr<const Matcher>& matcher) {
    const FaceCsv csv(analyzer().fields());
    std::string text = csv.header(false);
    const auto add = [&](const FrameResult& result) {
        text += csv.lines(file, result.faces, result.index, result.frame.seconds);
    };
    analyseSource(analyzer(), *openSource(file), {.analyses = Analyses::all(), .matcher = matcher}, add, {});
    return text;
}

} // namespace

class TimelineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { unplugAll(); }

    void aVideoIsChartedForTheChosenFaceAndTheCursorSeeks() {
        Desk desk;
        desk.launch(writeVideo(desk.home / "clip.mp4", sideBySide, 60));
        MIEN_SOON(desk.frame());
        desk.window->feed().setPaused(true);
        const FaceTable& table = historyOf(desk).table();
        MIEN_SOON(!historyOf(desk).isPassing());
        QCOMPARE(table.rows().size(), 120U);

        auto& charts = desk.child<Charts>("Charts");
        QVERIFY(charts.isVisible());
        QTest::mouseClick(charts.viewport(), Qt::LeftButton, {}, QPoint(qRound(charts.xOf(1.01)), 90));
        MIEN_SOON(std::abs(shownSeconds(desk) - 1) < 0.04 && desk.faces().size() == 2);
        for (const Placed& placed : sideBySide(30)) {
            desk.click(faceOf(placed));
            const auto isCharted = [&] {
                const std::vector<const FaceRow*> rows = table.rowsOf(chartedTracks(desk), 0, 2);
                return rows.size() == 60 && rows[30]->box.contains(faceOf(placed));
            };
            MIEN_SOON(isCharted());
        }
    }

    void facesKeepTheirNumbersAcrossASeek() {
        Desk desk;
        desk.launch(convertVideo(writeVideo(desk.home / "fast.mp4", sideBySide, 30),
                                 {"-vf", "setpts=10*PTS", "-r", "3"}, desk.home / "clip.mp4"));
        MIEN_SOON(desk.faces().size() == 2);
        Feed& feed = desk.window->feed();
        feed.setPaused(true);
        const auto number = [&] { return faceAt(desk.faces(), faceOf(sideBySide(15)[0]))->track; };
        const std::optional<int> first = number();
        for (const double seconds : {9.0, 1.0}) {
            feed.seek(seconds);
            MIEN_SOON(std::abs(shownSeconds(desk) - seconds) < 0.01);
            QCOMPARE(number(), first);
        }
    }

    void aTrackHasOneNumberAndTheVisitsCoverWhatWasNeverPlayed() {
        Desk desk;
        // Hopper for 2 s, nobody for 6 s, Collins for 2 s, nobody for 6 s, and Hopper again.
        const Script inTurn = [](int frame) {
            const Placed person{frame / 16 == 1 ? Who::Collins : Who::Hopper, {320, 180}};
            return frame % 16 < 4 ? std::vector{person} : std::vector<Placed>();
        };
        desk.launch(convertVideo(writeVideo(desk.home / "fast.mp4", inTurn, 36), {"-vf", "setpts=15*PTS", "-r", "2"},
                                 desk.home / "clip.mp4"));
        MIEN_SOON(desk.frame());
        desk.window->feed().setPaused(true);
        desk.window->feed().seek(16.5);
        MIEN_SOON(shownSeconds(desk) == 16.5 && !historyOf(desk).isPassing() && desk.faces().size() == 1);
        QCOMPARE(historyOf(desk).table().rows().back().track, 3);
        MIEN_SOON(numberOf(desk.faces(), 0, desk.frame()->style) == 3);
        MIEN_SOON(desk.child<QToolButton>("chartedFace").text() == "Face 1, 3");
        MIEN_CONTAINS(desk.child<QToolButton>("position").text(), "frame 33");

        const auto& visits = desk.child<QListView>("Visits");
        QCOMPARE(rowsOf(visits), QStringList({"Face 3", "Face 2", "Face 1"}));
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        MIEN_SOON(rowsOf(visits) == QStringList({"Hopper", "Face 2", "Hopper"}));
        desk.child<QPushButton>("exportVisits").click();
        desk.answerFileDialog(desk.home / "visits.csv");
        MIEN_SOON(std::filesystem::exists(desk.home / "visits.csv"));
        QCOMPARE(toQString(readFile(desk.home / "visits.csv")).count('\n'), 4);
        QCOMPARE(toQString(readFile(desk.home / "visits.csv")).count("Hopper"), 2);
    }

    void noExpressionIsComputedWhileItsLayerAndTheTimelineAreOff() {
        Desk desk;
        const std::filesystem::path clip = writeVideo(desk.home / "clip.mp4", sideBySide, 10);
        desk.launch(clip);
        MIEN_SOON(desk.frame());
        desk.trigger("timeline");
        desk.trigger("expression");
        desk.launch(clip);
        const FaceTable& table = historyOf(desk).table();
        const auto hasExpressions = [&] {
            return !table.rows().back().valuesOf(table.fields(), expressionIn(table.fields())).empty();
        };
        MIEN_SOON(table.rows().size() == 20 && !desk.faces().empty());
        QVERIFY(!hasExpressions() && desk.faces()[0].expressions.empty());
        desk.trigger("timeline");
        MIEN_SOON(table.rows().size() == 20 && hasExpressions());
    }

    void tabReachesTheCharts() {
        Desk desk;
        desk.launch(writeVideo(desk.home / "clip.mp4", sideBySide, 5));
        MIEN_SOON(desk.child<Charts>("Charts").isVisible() && desk.window->isActiveWindow());
        for (int press = 0; press < 20 && !desk.child<Charts>("Charts").hasFocus(); ++press)
            QTest::keyClick(desk.window->focusWidget(), Qt::Key_Tab);
        QVERIFY(desk.child<Charts>("Charts").hasFocus());
    }

    void stepsGoFrameByFrameEvenIfTheFramesAreUneven() {
        Desk desk;
        const std::filesystem::path clip =
            convertVideo(writeVideo(desk.home / "even.mp4", sideBySide, 20),
                         {"-vf", "select=not(between(n\\,3\\,14))", "-fps_mode", "vfr"}, desk.home / "clip.mp4");
        const std::vector<Frame> frames = readAll(clip);
        QCOMPARE(frames.size(), 8U);
        desk.launch(clip);
        MIEN_SOON(shownSeconds(desk) == frames.back().seconds && desk.window->feed().isPaused());
        for (std::size_t i = frames.size() - 1; i-- > 0;) {
            desk.trigger("frameBack");
            MIEN_SOON(shownSeconds(desk) == frames[i].seconds);
        }
        for (int press = 0; press < 4; ++press)
            desk.trigger("frameOn");
        MIEN_SOON(shownSeconds(desk) == frames[4].seconds);
        QVERIFY(desk.window->feed().isPaused());
    }

    void theExportIsWhatTheCommandWritesWithTheNamesOfNow() {
        Desk desk;
        const std::filesystem::path clip = writeVideo(desk.home / "clip.mp4", sideBySide, 20);
        desk.launch(clip);
        MIEN_SOON(historyOf(desk).table().rows().size() == 40 && !historyOf(desk).isPassing());
        const auto exportTo = [&](const std::filesystem::path& file) {
            desk.trigger("exportTable");
            desk.answerFileDialog(file);
        };
        exportTo(desk.home / "before.csv");
        MIEN_SOON(std::filesystem::exists(desk.home / "before.csv"));
        QCOMPARE(readFile(desk.home / "before.csv"), analysedAsCsv(clip, nullptr));

        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        MIEN_SOON(desk.window->gallery().state().matcher);
        exportTo(desk.home / "after.csv");
        MIEN_SOON(std::filesystem::exists(desk.home / "after.csv"));
        MIEN_CONTAINS(readFile(desk.home / "after.csv"), ",Hopper,");
        QCOMPARE(readFile(desk.home / "after.csv"), analysedAsCsv(clip, desk.window->gallery().state().matcher));
    }

    void aVideoThatIsCutShortSaysSo() {
        Desk desk;
        const std::string whole =
            readFile(convertVideo(writeVideo(desk.home / "a.mp4", crossing, 45), {"-g", "5"}, desk.home / "a.mkv"));
        desk.launch(desk.home.write("cut.mkv", whole.substr(0, whole.size() * 2 / 3)));
        MIEN_SOON(historyOf(desk).trouble().contains("cut.mkv"));
        QVERIFY(!historyOf(desk).table().rows().empty());
        desk.trigger("exportTable");
        desk.answerFileDialog(desk.home / "part.csv");
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "cut.mkv");
    }

    void aCameraIsChartedOnlyWhileThatIsWanted() {
        plugIn(0, {.picture = [](int) { return scene(sideBySide(0)); }});
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2);
        QVERIFY(!desk.child<Charts>("Charts").isVisible() && historyOf(desk).table().rows().empty());
        desk.trigger("timeline");
        desk.launch();
        MIEN_SOON(historyOf(desk).table().rowsOf(chartedTracks(desk), 0, INFINITY).size() > 10);
        desk.trigger("timeline");
        QVERIFY(historyOf(desk).table().rows().empty());
    }

    void blinksBetweenPaintedFramesAreMarked() {
        std::vector<FaceRow> rows;
        for (const int count : {4, 4, 6, 7}) {
            Face face;
            face.eyes.emplace().blinks = count;
            rows.emplace_back(face, Fields(), 0, count);
        }
        QCOMPARE(blinksIn(std::array{&std::as_const(rows)[0], &std::as_const(rows)[1], &std::as_const(rows)[2],
                                     &std::as_const(rows)[3]}),
                 std::vector<double>({6, 6, 7}));
    }
};

QTEST_MAIN(TimelineTest)
#include "timeline_test.moc"
