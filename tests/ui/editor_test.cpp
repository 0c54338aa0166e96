#include "tests/support/fake_camera.h"
#include "tests/support/window.h"
#include "ui/common/images.h"
#include "ui/editor/editor_window.h"
#include "ui/editor/track_timeline.h"
#include "vision/media/cameras/v4l2_device.h"
#include "vision/media/copy_writer.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QDesktopServices>
#include <QFileDialog>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>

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

/// The editor that a desk's window has open, as its user works it.
class Editing {
public:
    explicit Editing(Desk& desk) : desk_(desk) {}

    /// Waits until it shows the picture as the plan has it.
    bool settles() {
        if (QTest::qWaitFor([this] { return desk_.dialog<EditorWindow>() != nullptr; }, 120'000))
            window().resize(1100, 700); // so that the picture is shown at full size
        return QTest::qWaitFor(
            [this] {
                return desk_.dialog<EditorWindow>() && !desk_.dialog<QDialog>() && !preview().shot().image.isNull() &&
                       !preview().isBusy();
            },
            120'000);
    }

    EditorWindow& window() { return *desk_.dialog<EditorWindow>(); }
    Preview& preview() { return window().preview(); }
    const CoverPlan& plan() { return preview().document()->plan(); }
    CoverCanvas& canvas() { return *window().findChild<CoverCanvas*>(); }
    QPoint inView(cv::Point2f point) { return canvas().pictureToView().map(toQt(point)).toPoint(); }

    void click(cv::Point2f point) { QTest::mouseClick(&canvas(), Qt::LeftButton, {}, inView(point)); }

    void drag(cv::Point2f from, cv::Point2f to) {
        QTest::mousePress(&canvas(), Qt::LeftButton, {}, inView(from));
        QTest::mouseMove(&canvas(), inView(to));
        QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, inView(to));
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}, int times = 1) {
        window().activateWindow();
        canvas().setFocus();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
        for (int time = 0; time < times; ++time)
            QTest::keyClick(&canvas(), key, modifiers);
    }

    void choose(const fs::path& file) {
        MIEN_SOON(desk_.dialog<QFileDialog>());
        QFileDialog& dialog = *desk_.dialog<QFileDialog>();
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(toQString(file));
        static_cast<QDialog&>(dialog).accept();
    }

    /// The text of the next message, with its details.
    QString answer(QMessageBox::StandardButton button = QMessageBox::Ok) {
        if (!QTest::qWaitFor([this] { return desk_.dialog<QMessageBox>() != nullptr; }, 120'000))
            return "no message came";
        QMessageBox& box = *desk_.dialog<QMessageBox>();
        QString text = box.text() + '\n' + box.detailedText();
        box.button(button)->click();
        return text;
    }

private:
    Desk& desk_;
};

void keepHopper(Desk& desk) {
    GalleryService& gallery = desk.window->gallery();
    gallery.watcher().use(Access::Write, [](Gallery& file) { file.add(std::array{enrolmentOf(Who::Hopper)}); });
    MIEN_SOON(!gallery.state().people.empty());
    desk.window->settings().setKept(gallery.state().people.begin()->first, true);
}

} // namespace

class EditorTest : public QObject {
    Q_OBJECT

    QUrl opened_;

public Q_SLOTS:
    void open(const QUrl& url) { opened_ = url; }

private Q_SLOTS:
    void cleanup() { unplugAll(); }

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
        MIEN_SOON(desk.dialog<QMessageBox>());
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
        MIEN_CONTAINS(editor.answer(QMessageBox::Cancel), "haven't confirmed: 1");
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
        QTest::keyClick(&desk.child<QComboBox>("Style"), Qt::Key_End);

        QVERIFY(!desk.window->close());
        MIEN_CONTAINS(editor.answer(QMessageBox::Cancel), "aren't saved");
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
        MIEN_SOON(desk.dialog<QMessageBox>());
        // The main window still takes keys meanwhile.
        desk.window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&*desk.window));
        QTest::keyClick(desk.window->windowHandle(), Qt::Key_B, Qt::ControlModifier);
        QVERIFY(desk.action("blur").isChecked());
        MIEN_CONTAINS(editor.answer(QMessageBox::Cancel), "would replace: 2");

        desk.home.write("out/b.jpg", "from when it was whole");
        editor.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        editor.choose(desk.home / "out");
        MIEN_CONTAINS(editor.answer(QMessageBox::Yes), "would replace: 2");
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
        const auto saveAnswering = [&](QMessageBox::StandardButton button) {
            editor.press(Qt::Key_S, Qt::ControlModifier);
            editor.choose(desk.home / "old");
            MIEN_CONTAINS(editor.answer(button), "old.mp4 exists already");
        };
        saveAnswering(QMessageBox::Cancel);
        QVERIFY(editor.settles());
        QCOMPARE(readFile(old), "precious");
        saveAnswering(QMessageBox::Yes);
        MIEN_CONTAINS(editor.answer(), "Keep Subtitles");
        QCOMPARE(readAll(old).size(), 3U);
        QCOMPARE(readFile(old).find("Oslo"), std::string::npos);
        desk.trigger("keepSubtitles");
        saveAnswering(QMessageBox::Yes);
        QVERIFY(!editor.answer().contains("Keep Subtitles"));
        QVERIFY(readFile(old).find("Oslo") != std::string::npos);
    }

    void aLongSearchIsWorkUntilItIsSaved() {
        std::vector<EditorFiles::Entry> entries;
        for (const char* name : {"a.png", "b.png", "c.png"})
            entries.push_back({name, std::make_unique<PlanDocument>(name, BlurResult()), {}, 6});
        EditorFiles files(nullptr, {}, std::move(entries));
        files.markSaved({"a.png"});
        QVERIFY(files.hasUnsavedWork());
        files.markSaved({"b.png"});
        QVERIFY(!files.hasUnsavedWork());
    }

    void oneQuestionCoversAllThatQuittingWouldLoseAndReturnKeepsIt() {
        plugIn(0, {.picture = [picture = scene(sideBySide(0))](int) { return picture.clone(); }});
        Desk desk;
        Editing editor(desk);
        desk.launch();
        MIEN_SOON(desk.child<QPushButton>("exportVisits").isEnabled());
        for (const char* name : {"a.png", "b.png"}) {
            MIEN_SOON(desk.action("editFile").isEnabled());
            desk.trigger("editFile");
            editor.choose(writePhoto(desk.home / name, scene(sideBySide(0))));
            MIEN_SOON(!desk.dialog<QFileDialog>());
        }
        const auto editors = [&] { return desk.window->findChildren<EditorWindow*>(); };
        MIEN_SOON(editors().size() == 2 && editors()[0]->preview().document() && editors()[1]->preview().document());
        for (EditorWindow* window : editors())
            window->preview().document()->toggle(1);

        QVERIFY(!editors()[0]->close() && !editors()[0]->close());
        QCOMPARE(desk.window->findChildren<QMessageBox*>().size(), 1);
        MIEN_CONTAINS(editor.answer(QMessageBox::Cancel), "a.png aren't saved");

        QVERIFY(!desk.window->close());
        for (const char* part : {"a.png aren't saved", "b.png aren't saved", "neither kept nor exported"})
            MIEN_CONTAINS(desk.dialog<QMessageBox>()->text(), part);
        QTest::keyClick(desk.dialog<QMessageBox>(), Qt::Key_Return);
        MIEN_SOON(!desk.dialog<QMessageBox>());
        desk.window->interrupt();
        QVERIFY(editors()[0]->isVisible() && editors()[1]->isVisible());
        const QString question = editor.answer(QMessageBox::Yes);
        QVERIFY(question.contains("b.png aren't saved") && !question.contains("Visits"));
        MIEN_SOON(!desk.window->isVisible() && !desk.dialog<EditorWindow>() && !desk.dialog<QMessageBox>());
    }

    void quittingAsksAboutVisitsThatCouldNotBeStored() {
        plugIn(0, {.picture = [picture = scene({{Who::Hopper, {320, 180}}})](int) { return picture.clone(); }});
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).setVisitDays(7);
        const Database file(desk.galleryFile(), Database::Mode::ReadWrite);
        file.execute("CREATE TRIGGER refusal BEFORE INSERT ON visits BEGIN SELECT RAISE(ABORT, 'refused'); END");
        desk.launch();
        MIEN_SOON(desk.dialog<QMessageBox>());
        MIEN_CONTAINS(Editing(desk).answer(), "refused");
        QVERIFY(!desk.window->close());
        MIEN_CONTAINS(Editing(desk).answer(QMessageBox::Cancel), "could not be stored yet: 1");
        file.execute("DROP TRIGGER refusal");
        MIEN_SOON(desk.window->watch().countUnstored() == 0);
        QVERIFY(desk.window->close());
    }

    void quittingAsksAboutVisitsOnlyWhileTheyWouldBeLost() {
        plugIn(0, {.picture = [picture = scene({{Who::Hopper, {320, 180}}})](int) { return picture.clone(); }});
        Desk desk;
        const auto launch = [&] {
            desk.launch();
            MIEN_SOON(desk.child<QPushButton>("exportVisits").isEnabled());
        };
        const auto asks = [&] {
            return !desk.window->close() && Editing(desk).answer(QMessageBox::Cancel).contains("exported: 1");
        };
        launch();
        QVERIFY(asks());
        desk.child<QPushButton>("exportVisits").click();
        desk.answerFileDialog(desk.home / "absent/visits.csv");
        MIEN_CONTAINS(Editing(desk).answer(), "can't be written");
        QVERIFY(asks());
        const QSignalSpy saved(&desk.window->gallery(), &GalleryService::announced);
        desk.child<QPushButton>("exportVisits").click();
        desk.answerFileDialog(desk.home / "visits.csv");
        MIEN_SOON(!saved.isEmpty());
        QVERIFY(desk.window->close());

        launch();
        QVERIFY(!desk.window->close());
        desk.window->interrupt();
        QVERIFY(!desk.window->isVisible());

        Gallery(desk.galleryFile(), Access::Write).setVisitDays(7);
        launch();
        MIEN_SOON(desk.window->gallery().state().visitDays == 7);
        QVERIFY(desk.window->close());
        desk.window.reset();
        Gallery(desk.galleryFile(), Access::Write).setVisitDays(0);

        launch();
        QVERIFY(!desk.window->close());
        desk.dialog<QMessageBox>()->checkBox()->click();
        Editing(desk).answer(QMessageBox::Yes);
        MIEN_SOON(!desk.window->isVisible());
        launch();
        QVERIFY(desk.window->close());
    }

    void aCallSeesOnlyTheKeptPersonWhoIsRemembered() {
        const cv::Mat picture = scene(sideBySide(0));
        plugIn(0, {.picture = [=](int) { return picture.clone(); }});
        Desk desk;
        desk.launch();
        keepHopper(desk);
        desk.trigger("blur");
        desk.launch();
        MIEN_SOON(desk.frame());
        desk.trigger("send");
        MIEN_CONTAINS(Editing(desk).answer(), "modprobe v4l2loopback");
        QVERIFY(!desk.action("send").isChecked());

        plugIn(10, {.name = "Mien", .isLoopback = true});
        desk.trigger("send");
        MIEN_SOON(picturesSentTo(10).size() > 5 && isShown(picturesSentTo(10).back(), picture, sideBySide(0)[1]));
        for (const cv::Mat& sent : picturesSentTo(10))
            QVERIFY(isHidden(sent, picture, sideBySide(0)[0]));
        const cv::Mat plain = picturesSentTo(10).back();
        desk.trigger("sendOverlay");
        MIEN_SOON(cv::norm(picturesSentTo(10).back(), plain, cv::NORM_INF) > 150);
        desk.window->feed().open(writePhoto(desk.home / "private.png", picture));
        QVERIFY(!desk.action("send").isChecked());
    }

    void aVirtualCameraSaysWhyItCannotBeUsed() {
        plugIn(0, {});
        plugIn(1, {.isBusy = true, .isLoopback = true});
        plugIn(2, {.isForbidden = true, .isLoopback = true});
        const auto errorAt = [](const char* path) {
            return errorOf([=] { CopyWriter(path, {SourceKind::Demo, "demo"}); });
        };
        MIEN_CONTAINS(errorAt("/dev/video0"), "is not a virtual camera");
        MIEN_CONTAINS(errorAt("/dev/video1"), "fed by another program");
        MIEN_CONTAINS(errorAt("/dev/video2"), "usermod");
        MIEN_CONTAINS(errorAt("/dev/video7"), "video_nr=7");

        plugIn(3, {.isLoopback = true});
        VirtualCamera().write(scene({}, {321, 181}));
        v4l2_capability about{};
        QVERIFY(V4l2Device("/dev/video3").control(VIDIOC_QUERYCAP, &about) &&
                (about.device_caps & V4L2_CAP_VIDEO_OUTPUT) != 0);
        VirtualCamera().write(scene({}, {400, 400}));
        const cv::Mat fitted = picturesSentTo(3).at(0);
        QCOMPARE(fitted.size(), cv::Size(322, 182));
        MIEN_AT_MOST(difference(fitted.colRange(80, 240), scene({}, {160, 182})), 2);
    }
};

QTEST_MAIN(EditorTest)
#include "editor_test.moc"
