#include "tests/support/services.h"
#include "tests/support/window.h"
#include "ui/viewer/go_to_dialog.h"
#include "vision/media/video/video_writer.h"

#include <QScrollBar>
#include <QStatusBar>
#include <QTreeWidget>
#include <QXmlStreamReader>

using namespace mien;
using namespace mien::test;

namespace {

/// Collins, who smiles, for 3 s, with blinks at 1 s and 2.5 s. Then Hopper, who doesn't, for 1 s.
std::filesystem::path writeInterview(const std::filesystem::path& file) {
    const cv::Mat collins = scene({{Who::Collins, {320, 200}, 1}});
    const cv::Mat blinking = withEyesShut(collins);
    const cv::Mat hopper = scene({{Who::Hopper, {200, 180}}});
    VideoWriter writer(file);
    for (int frame = 0; frame < 80; ++frame)
        writer.write(frame >= 60 ? hopper : frame / 2 == 10 || frame / 2 == 25 ? blinking : collins, frame / 20.0);
    writer.finish();
    return file;
}

/// The window with a video that is paused and has been analysed.
struct Study : Desk {
    bool open(const std::filesystem::path& clip) {
        launch(clip);
        if (!QTest::qWaitFor([this] { return frame() && window->isActiveWindow(); }, 60'000))
            return false;
        window->feed().setPaused(true);
        return QTest::qWaitFor([this] { return !window->history().isPassing(); }, 60'000);
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(window->focusWidget(), key, modifiers);
    }

    bool shows(double seconds) {
        return QTest::qWaitFor([&] { return std::abs(window->feed().presenter().seconds() - seconds) < 0.01; }, 60'000);
    }

    bool goTo(const QString& typed, double seconds) {
        if (!QTest::qWaitFor([this] { return window->isActiveWindow(); }, 60'000))
            return false;
        press(Qt::Key_G);
        auto* field = dialog<GoToDialog>()->findChild<QLineEdit*>();
        QTest::keyClicks(field, typed);
        QTest::keyClick(field, Qt::Key_Return);
        window->activateWindow();
        return shows(seconds) && QTest::qWaitFor([this] { return QApplication::activeWindow() == &*window; }, 60'000);
    }

    std::string exported(const QString& action, const std::string& name) {
        trigger(action);
        answerFileDialog(home / name);
        return QTest::qWaitFor([&] { return std::filesystem::exists(home / name); }, 60'000) ? readFile(home / name)
                                                                                             : "";
    }

    QStringList markers() { return rowsOf(child<QListView>("Markers")).mid(1); }

    void pick(const QString& menuName, const QString& text) {
        auto& menu = child<QMenu>(menuName);
        Q_EMIT menu.aboutToShow();
        const QList<QAction*> all = menu.actions();
        (*std::ranges::find(all.rbegin(), all.rend(), text, &QAction::text))->trigger();
    }
};

} // namespace

class StudioTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRangeIsMarkedByKeyboardAndItsSummaryHasTheKnownValues() {
        Study desk;
        const std::filesystem::path clip = writeInterview(desk.home / "talk.mp4");
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins)});
        QVERIFY(desk.open(clip));
        QVERIFY(desk.goTo("0:02", 2));
        desk.press(Qt::Key_I);
        QVERIFY(desk.goTo("#70", 3.5));
        desk.press(Qt::Key_O);
        MIEN_SOON(desk.markers().size() == 1);
        desk.press(Qt::Key_W);
        QTest::keyClicks(desk.window->focusWidget(), "=a good mood");
        desk.press(Qt::Key_Return);
        MIEN_SOON(desk.markers() == QStringList{"0:02.0 – 0:03.5   =a good mood"});

        const QStringList lines = toQString(desk.exported("exportSummary", "summary.csv")).trimmed().split('\n');
        QCOMPARE(lines.size(), 5);
        const auto cell = [&](int row, const char* column) {
            return lines[row].split(',').at(lines[0].split(',').indexOf(column));
        };
        const auto cells = [&](const char* column) {
            return QStringList{cell(1, column), cell(2, column), cell(3, column), cell(4, column)}.join('|');
        };
        QCOMPARE(cells("kind"), "whole|whole|range|range");
        QCOMPARE(cells("note"), "||'=a good mood|'=a good mood");
        QCOMPARE(cells("name"), "Collins||Collins|");
        QCOMPARE(cells("tracks"), "1|2|1|2");
        QCOMPARE(cells("seconds_in_view"), "3.000|1.000|1.000|0.500");
        QCOMPARE(cells("seconds_facing"), "3.000|1.000|1.000|0.500");
        QCOMPARE(cells("blinks"), "2|0|1|0");
        QCOMPARE(cells("blinks_per_minute"), "40.0|0.0|60.0|0.0");
        QCOMPARE(cells("seconds_smiling"), noticeOfBasicBuild() ? "|||" : "3.000|0.000|1.000|0.000");
        QCOMPARE(cells("share_happy"), "1.0000|0.0000|1.0000|0.0000");

        QVERIFY(desk.open(clip));
        MIEN_SOON(desk.markers() == QStringList{"0:02.0 – 0:03.5   =a good mood"});
        QVERIFY(desk.goTo("0", 0));
        desk.press(Qt::Key_Down, Qt::ControlModifier);
        QVERIFY(desk.shows(2));
        desk.press(Qt::Key_W);
        const auto& summary = desk.child<QTreeWidget>("Summary");
        MIEN_SOON(summary.topLevelItemCount() > 0 && summary.topLevelItem(0)->text(1) == "1.0 s");
        desk.trigger("removeMarker");
        MIEN_SOON(desk.markers().isEmpty() && !std::filesystem::exists(desk.home / "talk.mp4.mienmarks"));
        desk.trigger("undo");
        MIEN_SOON(desk.markers().size() == 1 &&
                  toQString(readFile(desk.home / "talk.mp4.mienmarks")).contains("good mood"));
    }

    void aNoteThatIsBeingTypedSurvivesClosingTheWindow() {
        Study desk;
        const std::filesystem::path clip = writeVideo(desk.home / "clip.mp4", sideBySide, 10);
        QVERIFY(desk.open(clip));
        desk.press(Qt::Key_W);
        QTest::keyClicks(desk.window->focusWidget(), "unfinished");
        desk.window->close();
        desk.window.reset();
        MIEN_CONTAINS(readFile(desk.home / "clip.mp4.mienmarks"), "unfinished");
    }

    void aForeignMarkerFileIsReportedAndLeftAsItIs() {
        Study desk;
        const std::filesystem::path foreign = desk.home.write("clip.mp4.mienmarks", R"({"chapters": []})");
        desk.launch(writeVideo(desk.home / "clip.mp4", sideBySide, 10));
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "clip.mp4.mienmarks is not a file of Mien's markers");
        QVERIFY(!desk.action("mark").isEnabled());
        desk.window.reset();
        QCOMPARE(readFile(foreign), R"({"chapters": []})");
    }

    void twoPeopleAreChartedWithTheChosenCurvesAndExported() {
        Study desk;
        const std::filesystem::path clip = writeInterview(desk.home / "talk.mp4");
        MarkerFile(clip, 4).change([](Markers& all) { all.push_back({0.5, 3, "<b>R&D\x01"}); });
        QVERIFY(desk.open(clip));
        auto& charts = desk.child<Charts>("Charts");
        MIEN_SOON(charts.content().subjects.size() == 1 && desk.markers().size() == 1);
        desk.pick("chartedPeople", "Face 2");
        Q_EMIT desk.child<QMenu>("curves").aboutToShow();
        desk.child<QAbstractButton>("curve-gazeUp").click();
        QVERIFY(charts.verticalScrollBar()->value() > 0);
        charts.scrollTo("expression");
        QCOMPARE(charts.content().subjects.size(), 2U);

        const int firstLane = ChartSheet::rulerHeight(charts.fontMetrics()) + 40;
        const std::vector<ChartSheet::Reading> readOut = charts.readOutAt(QPointF(charts.xOf(0.51), firstLane));
        QCOMPARE(readOut.at(0).text, "0:00.5 · frame 10");
        QCOMPARE(readOut.at(1).text, "happy 100%");
        QCOMPARE(charts.readOutAt(QPointF(charts.xOf(3.5), firstLane)).size(), 1U);

        QStringList texts;
        QXmlStreamReader drawing(QByteArray::fromStdString(desk.exported("exportSvg", "charts.svg")));
        while (!drawing.atEnd())
            if (drawing.readNext() == QXmlStreamReader::Characters)
                texts << drawing.text().toString().trimmed();
        QVERIFY(!drawing.hasError());
        for (const char* text : {"Head: Face 1", "Head: Face 2", "upwards", "15°", "<b>R&D"})
            QVERIFY2(texts.contains(text), text);
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(desk.exported("exportPng", "charts.png"))).width(), 2400);
    }

    void timesAndFramesAreReadAsPeopleTypeThem() {
        const FaceTable table;
        for (const auto& [text, seconds] : std::map<QString, double>{
                 {"83.5", 83.5}, {" 1:23,5", 83.5}, {"1:02:03", 3723}, {"90 s", 90}, {"#50", 2}, {"Frame 25", 1}})
            QCOMPARE(GoToDialog::secondsIn(text, table), seconds);
        for (const char* text : {"", "-1", "1:", "1.2.3", "1:2:3:4", "#", "nan", "1e9"})
            QVERIFY2(!GoToDialog::secondsIn(text, table), text);
    }

    void aVideoSoundsAtEverySpeedUntilItIsMuted() {
        Study desk;
        const std::filesystem::path clip =
            convertVideo(writeVideo(
                             desk.home / "silent.mp4", [](int) { return std::vector<Placed>(); }, 900),
                         {"-f", "lavfi", "-i", "sine=d=30", "-c:v", "copy"}, desk.home / "clip.mp4");
        qputenv("PULSE_SERVER", "unix:" + toQString(desk.home / "no-server").toUtf8());
        desk.launch(clip);
        MIEN_SOON(desk.window->statusBar()->currentMessage().contains("No sound can be played"));
        MIEN_SOON(desk.window->feed().presenter().seconds() > 0.2);

        for (const auto& [action, wanted] : {std::pair("slower", 0.25), {"faster", 4.0}}) {
            const double speed = wanted;
            QVERIFY(desk.open(clip));
            for (int press = 0; press < 5; ++press)
                desk.trigger(action);
            QCOMPARE(desk.window->feed().speed(), speed);
            if (desk.action("sound").isChecked())
                desk.trigger("sound");
            SoundServer server;
            desk.window->feed().seek(10);
            desk.window->feed().setPaused(false);
            MIEN_SOON(desk.window->feed().presenter().seconds() > 10 + speed / 2);
            QCOMPARE(server.loudest(), 0);
            desk.trigger("sound");
            MIEN_SOON(server.loudest() > 2000);
        }
    }
};

QTEST_MAIN(StudioTest)
#include "studio_test.moc"
