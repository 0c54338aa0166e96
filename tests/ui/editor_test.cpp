#include "tests/support/editing.h"
#include "tests/support/services.h"
#include "ui/editor/track_timeline.h"
#include "vision/hiding/plan_file.h"
#include "vision/media/digest.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QDesktopServices>
#include <QListView>
#include <QStatusBar>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

/// The two of the demo, and a third face that is smaller than the search is told to look for.
std::vector<Placed> trio(int frame) {
    std::vector<Placed> all = sideBySide(frame);
    for (Placed& placed : all)
        placed.centre.y -= 30;
    all.push_back({Who::Collins, {static_cast<float>(200 + 6 * frame), 328}, 0.25});
    return all;
}

CoverTrack faceTrack(float x, float confidence, double from = 0, double to = 0) {
    const cv::Rect2f box(x, 40, 30, 40);
    CoverTrack track{.paths = {{{from, box, true}}}, .portraitSeconds = from, .confidence = confidence};
    if (to > from)
        track.paths[0].push_back({to, box, true});
    return track;
}

/// Opens the editor on a plan of these tracks, so that no search decides what is in it.
void openWith(Desk& desk, const fs::path& file, const std::vector<CoverTrack>& tracks) {
    const auto frames = std::ssize(readAll(file));
    CoverPlan plan{digestOfFile(file), {640, 360}, frames, static_cast<double>(frames - 1) / 30};
    for (const CoverTrack& track : tracks)
        plan.tracks[plan.nextNumber()] = track;
    writePlan(desk.home / "given.mienplan", {plan, file});
    desk.launch(file);
    MIEN_SOON(desk.frame());
    Desk::drop(*desk.window, {desk.home / "given.mienplan"});
}

QStringList rowsOf(const QListView& list, int role = Qt::DisplayRole) {
    QStringList rows;
    for (int row = 0; row < list.model()->rowCount(); ++row)
        rows << list.model()->index(row, 0).data(role).toString();
    return rows;
}

} // namespace

class EditorTest : public QObject {
    Q_OBJECT

    QUrl opened_;

public Q_SLOTS:
    void open(const QUrl& url) { opened_ = url; }

private Q_SLOTS:
    void aClipGoesFromItsSearchThroughCorrectionsToItsSavedPixels() {
        Desk desk;
        Editing editor(desk);
        const fs::path clip = writeVideo(desk.home / "clip.mp4", trio, 30);
        desk.launch(clip);
        desk.window->settings().setMinFace(70);
        MIEN_SOON(desk.frame());
        desk.trigger("editFile");
        QVERIFY(editor.settles());
        const QAbstractItemModelTester tester(desk.child<QListView>("Faces").model());
        const auto onScreen = [&] { return toPixels(editor.preview().shot().image); };
        QVERIFY(isHidden(onScreen(), scene(trio(0)), trio(0)[1]) && isShown(onScreen(), scene(trio(0)), trio(0)[2]));

        TrackTimeline& timeline = *editor.window().findChild<TrackTimeline*>();
        QTest::mouseClick(timeline.viewport(), Qt::LeftButton, {}, QPointF(timeline.xOf(0.48), 4).toPoint());
        QVERIFY(editor.settles());
        editor.press(Qt::Key_Right, {}, 2);
        editor.press(Qt::Key_Left);
        QVERIFY(editor.settles());
        QCOMPARE(cvRound(editor.preview().shot().seconds * 30), 15);

        const cv::Point2f missed = faceOf(trio(15)[2]);
        editor.drag(missed - cv::Point2f(16, 20), missed + cv::Point2f(16, 20));
        QVERIFY(editor.settles());
        editor.press(Qt::Key_F);
        QVERIFY(editor.settles());
        const cv::Point2f stranger = faceOf(trio(15)[0]);
        editor.drag(stranger, stranger + cv::Point2f(4, 4));
        QVERIFY(editor.settles());
        QCOMPARE(editor.plan().count(true), 0);
        editor.click(faceOf(trio(15)[1]));
        editor.press(Qt::Key_Z, Qt::ControlModifier, 2);
        QCOMPARE(editor.plan().count(true), 0);
        editor.press(Qt::Key_Y, Qt::ControlModifier, 2);
        QCOMPARE(desk.child<QListView>("Faces").model()->index(0, 0).data(Qt::AccessibleDescriptionRole),
                 "Visible, 0:00.0 to 0:00.9");
        QVERIFY(!fs::exists(desk.home / "clip blurred.mp4"));

        editor.press(Qt::Key_S, Qt::ControlModifier);
        editor.choose(desk.home / "copy.mp4");
        MIEN_SOON(desk.dialog<MessageDialog>());
        QDesktopServices::setUrlHandler("file", this, "open");
        desk.child<QPushButton>("openResult").click();
        QDesktopServices::unsetUrlHandler("file");
        QCOMPARE(opened_.toLocalFile(), toQString(desk.home / "copy.mp4"));
        const std::vector<Frame> frames = readAll(desk.home / "copy.mp4");
        QCOMPARE(frames.size(), 30U);
        for (int index = 0; index < 30; ++index) {
            const std::vector<Placed> all = trio(index);
            QVERIFY(isHidden(frames[index].pixels, scene(all), all[0]));
            QVERIFY(isShown(frames[index].pixels, scene(all), all[1]));
            QVERIFY(isHidden(frames[index].pixels, scene(all), all[2]));
        }

        editor.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        editor.choose(desk.home / "work.mienplan");
        MIEN_SOON(fs::exists(desk.home / "work.mienplan"));
        QVERIFY(editor.settles());
        const std::size_t tracks = editor.plan().tracks.size();
        QVERIFY(editor.window().close());
        Desk::drop(*desk.window, {desk.home / "work.mienplan"});
        QVERIFY(editor.settles());
        QCOMPARE(editor.plan().tracks.size(), tracks);
        QVERIFY(isShown(onScreen(), scene(trio(0)), trio(0)[1]) && isHidden(onScreen(), scene(trio(0)), trio(0)[2]));
        QVERIFY(editor.window().close());

        SavedPlan resized = readPlan(desk.home / "work.mienplan");
        resized.plan.size *= 2;
        writePlan(desk.home / "resized.mienplan", resized);
        Desk::drop(*desk.window, {desk.home / "resized.mienplan"});
        MIEN_CONTAINS(editor.answer(), "picture of 1280x720");

        writeVideo(clip, sideBySide, 30);
        Desk::drop(*desk.window, {desk.home / "work.mienplan"});
        MIEN_CONTAINS(editor.answer(), "made for another file");
        QVERIFY(!desk.dialog<EditorWindow>());
    }

    void aPhotoIsCorrectedByKeyboardAlone() {
        Desk desk;
        Editing editor(desk);
        const cv::Mat photo = scene(sideBySide(0));
        desk.launch(writePhoto(desk.home / "pair.png", photo));
        keepHopper(desk);
        MIEN_SOON(desk.frame());
        desk.trigger("editFile");
        QVERIFY(editor.settles());
        QCOMPARE(desk.child<QListView>("Faces").currentIndex().data(), "Hopper");
        editor.press(Qt::Key_S, Qt::ControlModifier);
        MIEN_CONTAINS(editor.answer(Reply::Dismiss), "haven't confirmed: 1");
        editor.press(Qt::Key_C);
        while (editor.plan().count(false) > 0) {
            editor.press(Qt::Key_Down);
            const int before = editor.plan().count(false);
            editor.press(Qt::Key_Delete);
            QCOMPARE(editor.plan().count(false), before - 1);
        }

        editor.press(Qt::Key_N);
        editor.press(Qt::Key_Down, Qt::ShiftModifier, 10);
        editor.press(Qt::Key_Return);
        const cv::Rect2f added = editor.preview().selectedTrack()->portrait().box;
        editor.press(Qt::Key_Right, Qt::ShiftModifier | Qt::ControlModifier, 3);
        QVERIFY(editor.preview().selectedTrack()->portrait().box.width > added.width + 10);
        editor.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(editor.preview().selectedTrack()->portrait().box == added && added.y > 200);
        const double scale = editor.canvas().pictureToView().m11();
        editor.press(Qt::Key_Plus);
        QVERIFY(editor.canvas().pictureToView().m11() > 1.4 * scale);
        desk.child<QComboBox>("Style").setFocus();
        for (int step = 0; step < 2; ++step)
            QTest::keyClick(&desk.child<QComboBox>("Style"), Qt::Key_Down);

        QVERIFY(!desk.window->close());
        MIEN_CONTAINS(editor.answer(Reply::Dismiss), "aren't saved");
        editor.press(Qt::Key_S, Qt::ControlModifier);
        editor.choose(desk.home / "copy.png");
        MIEN_CONTAINS(editor.answer(), "Left visible: Hopper");
        const cv::Mat copy = readPhoto(desk.home / "copy.png");
        QVERIFY(isShown(copy, photo, sideBySide(0)[0]) && isShown(copy, photo, sideBySide(0)[1]));
        QCOMPARE(cv::norm(copy(cv::Rect(added))), 0);
        QVERIFY(desk.window->close());
    }

    void aFolderIsSteppedThroughAndSavedPastABadFile() {
        Desk desk;
        Editing editor(desk);
        const cv::Mat photo = scene(sideBySide(0));
        desk.home.write("in/b.jpg", "not a photo");
        for (const char* folder : {"in/sub", "out"})
            fs::create_directories(desk.home / folder);
        for (const char* name : {"in/a.png", "in/sub/c.png"})
            writePhoto(desk.home / name, photo);
        desk.launch(desk.home / "in/a.png");
        MIEN_SOON(desk.frame());
        desk.trigger("editFolder");
        editor.choose(desk.home / "in");
        MIEN_SOON(desk.dialog<EditorWindow>());
        editor.press(Qt::Key_Return);
        QVERIFY(editor.settles());
        editor.press(Qt::Key_PageDown);
        MIEN_SOON(editor.canvas().accessibleDescription().contains("b.jpg"));
        editor.press(Qt::Key_PageDown);
        QVERIFY(editor.settles());
        MIEN_CONTAINS(editor.window().windowTitle(), "sub/c.png (3 of 3)");
        editor.click(faceOf(sideBySide(0)[0]));
        editor.press(Qt::Key_PageUp, {}, 2);
        editor.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        editor.choose(desk.home / "in/sub");
        MIEN_CONTAINS(editor.answer(), "holds originals, such as c.png");
        editor.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        editor.choose(desk.home / "out");
        const QString summary = editor.answer();
        for (const char* part : {"Saved 2 of 3", "hidden, 0 kept\nb.jpg: failed", "hidden, 1 kept"})
            MIEN_CONTAINS(summary, part);
        QVERIFY(isHidden(readPhoto(desk.home / "out/a.png"), photo, sideBySide(0)[0]));
        QVERIFY(isShown(readPhoto(desk.home / "out/sub/c.png"), photo, sideBySide(0)[0]));

        editor.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        editor.choose(desk.home / "out");
        MIEN_SOON(desk.dialog<MessageDialog>());
        // The main window still takes keys meanwhile.
        desk.window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&*desk.window));
        QTest::keyClick(desk.window->windowHandle(), Qt::Key_B, Qt::ControlModifier);
        QVERIFY(desk.action("blur").isChecked());
        MIEN_CONTAINS(editor.answer(Reply::Dismiss), "would replace: 2");

        desk.home.write("out/b.jpg", "from when it was whole");
        editor.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        editor.choose(desk.home / "out");
        MIEN_CONTAINS(editor.answer(Reply::Agree), "would replace: 2");
        const QString again = editor.answer();
        MIEN_CONTAINS(again, "Saved 2 of 3");
        MIEN_CONTAINS(again, "hidden: 1, such as " + (desk.home / "out/b.jpg").string());
    }

    void aNameThatIsTakenOnceItHasItsSuffixIsAskedAboutAndSubtitlesNeedATick() {
        Desk desk;
        Editing editor(desk);
        const fs::path route = desk.home.write("route.srt", "1\n00:00:00,000 --> 00:00:00,050\nOslo\n");
        desk.launch(convertVideo(writeVideo(desk.home / "clip.mp4", sideBySide, 3), {"-i", route, "-c:s", "mov_text"},
                                 desk.home / "drone.mp4"));
        MIEN_SOON(desk.frame());
        desk.trigger("editFile");
        QVERIFY(editor.settles());
        const fs::path old = desk.home.write("old.mp4", "precious");
        const auto saveAnswering = [&](Reply button) {
            editor.press(Qt::Key_S, Qt::ControlModifier);
            editor.choose(desk.home / "old");
            MIEN_CONTAINS(editor.answer(button), "old.mp4 exists already");
        };
        saveAnswering(Reply::Dismiss);
        QVERIFY(editor.settles());
        QCOMPARE(readFile(old), "precious");
        saveAnswering(Reply::Agree);
        MIEN_CONTAINS(editor.answer(), "Keep Subtitles");
        QCOMPARE(readAll(old).size(), 3U);
        QCOMPARE(readFile(old).find("Oslo"), std::string::npos);
        desk.trigger("keepSubtitles");
        saveAnswering(Reply::Agree);
        QVERIFY(!editor.answer().contains("Keep Subtitles"));
        QVERIFY(readFile(old).find("Oslo") != std::string::npos);
    }

    void doubtfulCoversComeFirstAndManyAreSettledAtOnce() {
        Desk desk;
        Editing editor(desk);
        CoverTrack back = faceTrack(500, 0.9F);
        back.kind = CoverTrack::Kind::Head;
        openWith(desk, writePhoto(desk.home / "a.png", scene({})),
                 {faceTrack(50, 1), faceTrack(150, 0.4F), faceTrack(250, 0.9F), faceTrack(350, 0.1F), back});
        QVERIFY(editor.settles());
        auto& strip = desk.child<QListView>("Faces");
        QCOMPARE(rowsOf(strip), QStringList({"Face 4", "Face 2", "Face 1", "Face 3"}));
        editor.press(Qt::Key_D);
        editor.press(Qt::Key_Delete);
        QCOMPARE(rowsOf(strip), QStringList({"Face 1", "Face 3"}));
        editor.press(Qt::Key_Z, Qt::ControlModifier);

        editor.drag({120, 20}, {300, 100}, Qt::ShiftModifier);
        QCOMPARE(editor.preview().selection(), std::set({2, 3}));
        QCOMPARE(strip.selectionModel()->selectedRows().size(), 2);
        editor.press(Qt::Key_H);
        QVERIFY(editor.plan().count(true) == 2 && editor.plan().tracks.size() == 5);
        editor.press(Qt::Key_A, Qt::ControlModifier);
        editor.press(Qt::Key_H);
        QCOMPARE(editor.plan().count(false), 4);
        editor.press(Qt::Key_C);
        QCOMPARE(editor.preview().document()->doubtful(), 0);

        editor.preview().select(1);
        strip.setFocus();
        for (int step = 0; step < 2; ++step)
            QTest::keyClick(&strip, Qt::Key_Down, Qt::ShiftModifier);
        QCOMPARE(editor.preview().selection(), std::set({1, 2, 3}));
        QTest::mouseClick(&editor.canvas(), Qt::LeftButton, Qt::ShiftModifier, editor.inView({165, 60}));
        QCOMPARE(editor.preview().selection(), std::set({1, 3}));

        desk.child<QCheckBox>("wholeHeads").setChecked(true);
        QVERIFY(rowsOf(strip).contains("Head 5") && editor.plan().count(false) == 5);
    }

    void twoTracksAreJoinedUnlessTheyAreInTwoPlaces() {
        Desk desk;
        Editing editor(desk);
        openWith(desk, writeVideo(desk.home / "clip.mp4", sideBySide, 30),
                 {faceTrack(50, 1, 0, 0.3), faceTrack(70, 1, 0.6, 0.9), faceTrack(400, 1, 0, 0.9)});
        QVERIFY(editor.settles());
        editor.press(Qt::Key_A, Qt::ControlModifier);
        editor.press(Qt::Key_J, Qt::ControlModifier);
        MIEN_CONTAINS(editor.window().statusBar()->currentMessage(), "two places at once");
        editor.preview().selectMany({1, 2});
        editor.press(Qt::Key_J, Qt::ControlModifier);
        QVERIFY(editor.plan().tracks.size() == 2 && editor.plan().coversAt(0.45).size() == 2);
        editor.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(editor.plan().tracks.size() == 3 && editor.plan().coversAt(0.45).size() == 1);
    }

    void aFolderOpensAsASheetAndOnePersonIsShownThroughoutIt() {
        Desk desk;
        Editing editor(desk);
        const std::vector<Placed> swapped{{Who::Hopper, {170, 190}, 0.7}, {Who::Collins, {470, 190}, 0.9, 8}};
        for (const char* folder : {"in", "out"})
            fs::create_directories(desk.home / folder);
        writePhoto(desk.home / "in/a.png", scene(sideBySide(0)));
        writePhoto(desk.home / "in/b.png", scene({}));
        writePhoto(desk.home / "in/c.png", scene(swapped));
        desk.launch(desk.home / "in/a.png");
        MIEN_SOON(desk.frame());
        desk.trigger("editFolder");
        editor.choose(desk.home / "in");
        MIEN_SOON(desk.dialog<EditorWindow>());
        const auto& sheet = desk.child<QListView>("Files");
        const auto states = [&] { return rowsOf(sheet, Qt::AccessibleDescriptionRole); };
        MIEN_SOON(sheet.isVisible() && states().filter("Looking").isEmpty());
        QCOMPARE(states()[1], "Needs a look: No face found");
        const auto thumbnail = [&] {
            return sheet.model()->index(2, 0).data(RowDelegate::thumbnailRole).value<QImage>();
        };
        MIEN_SOON(!thumbnail().isNull());
        const auto onSheet = [&] { return toPixels(thumbnail().scaled(640, 360)); };
        QVERIFY(isHidden(onSheet(), scene(swapped), swapped[1]));

        editor.press(Qt::Key_Return);
        QVERIFY(editor.settles());
        QTest::mouseClick(&editor.canvas(), Qt::LeftButton, Qt::ShiftModifier, editor.inView(faceOf(sideBySide(0)[0])));
        editor.press(Qt::Key_P);
        editor.press(Qt::Key_PageDown, Qt::ControlModifier);
        MIEN_CONTAINS(editor.window().windowTitle(), "b.png");
        editor.press(Qt::Key_G);
        QCOMPARE(states().mid(1), QStringList({"No face found", "Needs a look: 1 visible, to confirm"}));
        MIEN_SOON(!thumbnail().isNull() && isShown(onSheet(), scene(swapped), swapped[1]));

        editor.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        MIEN_CONTAINS(editor.answer(Reply::Agree), "haven't confirmed: 1");
        editor.choose(desk.home / "out");
        MIEN_CONTAINS(editor.answer(), "Saved 3 of 3");
        const cv::Mat copy = readPhoto(desk.home / "out/c.png");
        QVERIFY(isHidden(copy, scene(swapped), swapped[0]) && isShown(copy, scene(swapped), swapped[1]));

        editor.press(Qt::Key_PageDown, Qt::ControlModifier);
        QVERIFY(editor.settles());
        editor.press(Qt::Key_P, Qt::ShiftModifier);
        QVERIFY(states().filter("visible").isEmpty());
    }

    void theUsersPictureIsRememberedAndABadOneIsRefused() {
        Desk desk;
        Editing editor(desk);
        const fs::path photo = writePhoto(desk.home / "a.png", scene({}));
        openWith(desk, photo, {faceTrack(50, 1)});
        QVERIFY(editor.settles());
        const auto pick = [&](const fs::path& file) {
            auto& style = desk.child<QComboBox>("Style");
            Q_EMIT style.activated(style.findText("Your Picture…"));
            editor.choose(file);
        };
        pick(desk.home.write("bad.svg", "<svg"));
        MIEN_CONTAINS(editor.answer(), "bad.svg is not an SVG");
        QCOMPARE(desk.child<QComboBox>("Style").currentText(), "Blur");
        pick(desk.home.write("red.svg", R"(<svg viewBox="0 0 9 9"><rect width="9" height="9" fill="red"/></svg>)"));
        MIEN_SOON(editor.preview().shot().image.pixelColor(65, 60) == Qt::red);
        QCOMPARE(desk.child<QComboBox>("Style").currentText(), "red.svg");
        writePlan(desk.home / "red.mienplan", {editor.plan(), photo});
        desk.launch(photo);
        QVERIFY(desk.window->settings().visibility().style.picture);
        fs::remove(desk.home / "red.svg");
        desk.launch(photo);
        MIEN_CONTAINS(editor.answer(), "blurred instead");
        Desk::drop(*desk.window, {desk.home / "red.mienplan"});
        QVERIFY(editor.settles());
        MIEN_CONTAINS(editor.canvas().accessibleDescription(), "red.svg doesn't exist");
    }

    void aVideoPlaysItsSoundFromWhereThePictureIs() {
        Desk desk;
        Editing editor(desk);
        // Silent for its first ten seconds.
        const fs::path clip =
            convertVideo(writeVideo(
                             desk.home / "silent.mp4", [](int) { return std::vector<Placed>(); }, 360),
                         {"-f", "lavfi", "-i", "sine=d=2,adelay=10s", "-c:v", "copy"}, desk.home / "clip.mp4");
        qputenv("PULSE_SERVER", "unix:" + toQString(desk.home / "no-server").toUtf8());
        openWith(desk, clip, {faceTrack(50, 1)});
        QVERIFY(editor.settles());
        editor.press(Qt::Key_Space);
        MIEN_SOON(editor.window().statusBar()->currentMessage().contains("No sound can be played"));
        MIEN_SOON(editor.preview().shot().seconds > 0.1);

        SoundServer server;
        const auto playFrom = [&](double seconds) {
            editor.preview().seek(seconds);
            QVERIFY(editor.settles());
            editor.press(Qt::Key_Space);
        };
        playFrom(0);
        MIEN_SOON(editor.preview().shot().seconds > 0.5);
        editor.press(Qt::Key_M);
        playFrom(11);
        MIEN_SOON(!editor.preview().isPlaying());
        QCOMPARE(server.loudest(), 0);
        editor.press(Qt::Key_M);
        playFrom(10);
        MIEN_SOON(server.loudest() > 2000);
    }
};

QTEST_MAIN(EditorTest)
#include "editor_test.moc"
