#include "tests/support/fake_camera.h"
#include "tests/support/seeded_mobilenet.h"
#include "tests/support/stream_server.h"
#include "tests/support/window.h"
#include "ui/common/images.h"
#include "ui/viewer/source_menu.h"
#include "vision/media/photos/photo.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenuBar>
#include <QSignalSpy>
#include <QSlider>
#include <QStatusBar>
#include <QTextBrowser>

using namespace mien;
using namespace mien::test;

namespace {

FakeCamera cameraCalled(const std::string& name) {
    return {.name = name,
            .bus = name,
            .modes = {{V4L2_PIX_FMT_MJPEG, {640, 360}, 30}, {V4L2_PIX_FMT_MJPEG, {320, 180}, 30}},
            .picture = [](int frame) { return scene(sideBySide(frame)); }};
}

QAction* actionCalled(const QObject& menu, const QString& text) {
    for (const QMenu* one : menu.findChildren<QMenu*>())
        for (QAction* action : one->actions())
            if (action->text().contains(text))
                return action;
    return nullptr;
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { unplugAll(); }

    void withoutACameraTheDemoPlaysUntilOneIsPluggedIn() {
        Desk desk;
        desk.launch();
        QCOMPARE(desk.window->windowTitle(), "Mien");
        const auto& list = desk.child<QListView>("Faces in view");
        const QAbstractItemModelTester tester(list.model());
        MIEN_SOON(list.model()->rowCount() == 2);
        QCOMPARE(desk.window->feed().address(), std::string("demo"));
        MIEN_CONTAINS(desk.view().notice(), "No camera");
        QVERIFY(!desk.frame()->style.mirrored);

        plugIn(0, cameraCalled("Front & Centre"));
        desk.window->findChild<SourceMenu*>()->rescan();
        MIEN_SOON(desk.frame() && desk.frame()->style.mirrored);
        QVERIFY(desk.view().notice().isEmpty());
        QVERIFY(actionCalled(*desk.window, "Front && Centre")->isChecked());
    }

    void aCameraReachesTheScreenMirroredThroughOpenCv() {
        FakeCamera camera = cameraCalled("Front");
        camera.picture = [](int) { return scene(sideBySide(0)); };
        plugIn(0, camera);
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2);
        QVERIFY(desk.faces()[0].landmarks && desk.faces()[0].ageGender && !desk.faces()[0].expressions.empty());

        for (const char* layer : {"boxes", "landmarks", "names", "ageGender", "expression", "eyes"})
            desk.trigger(layer);
        MIEN_SOON(!desk.faces().at(0).landmarks && !desk.faces().at(0).ageGender);
        const auto onScreen = [&] {
            return toPixels(desk.view()
                                .grab(desk.view().pictureRect().toRect())
                                .toImage()
                                .scaled(640, 360, {}, Qt::SmoothTransformation));
        };
        cv::Mat mirrored;
        cv::flip(scene(sideBySide(0)), mirrored, 1);
        MIEN_AT_MOST(difference(onScreen(), mirrored), 5);
        desk.trigger("mirror");
        MIEN_AT_MOST(difference(onScreen(), scene(sideBySide(0))), 5);

        unplug(0);
        MIEN_SOON(desk.view().trouble().contains("not connected"));
        desk.trigger("blur");
        QVERIFY(!desk.frame()); // the faces are hidden in the background, and no snapshot can be had before
        MIEN_SOON(desk.frame());
        QVERIFY(analyzer().analyse(desk.frame()->pixels).empty());
        plugIn(3, camera);
        MIEN_SOON(desk.view().trouble().isEmpty());
    }

    void theCameraItsModeAndTheLayersAreRemembered() {
        plugIn(0, cameraCalled("Front"));
        plugIn(1, cameraCalled("Back"));
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.frame());
        actionCalled(*desk.window, "Back")->trigger();
        MIEN_SOON(desk.frame());
        actionCalled(*desk.window, "320 × 180")->trigger();
        MIEN_SOON(desk.frame());
        desk.trigger("expression");

        desk.window.reset();
        plugIn(0, cameraCalled("Front"));
        unplug(1);
        plugIn(5, cameraCalled("Back"));
        desk.launch();
        MIEN_SOON(desk.frame());
        QCOMPARE(desk.window->feed().source()->name, "Back");
        QCOMPARE(desk.frame()->pixels.cols, 320);
        QVERIFY(!desk.action("expression").isChecked());
    }

    void aVideoPlaysPausesSeeksAndStartsAgain() {
        Desk desk;
        desk.launch(writeVideo(desk.home / "clip.mp4", crossing, 45));
        Feed& feed = desk.window->feed();
        const auto seconds = [&] { return desk.frame() ? desk.frame()->result.frame.seconds : -1; };
        MIEN_SOON(feed.isPaused() && seconds() > 1.45);
        QCOMPARE(desk.frame()->result.index, 44);

        QTest::keyClick(&desk.child<QSlider>("Position"), Qt::Key_Home);
        MIEN_SOON(seconds() == 0);
        QTest::keyClick(&desk.child<QSlider>("Position"), Qt::Key_Right);
        MIEN_SOON(std::abs(seconds() - 1) < 0.01);
        QVERIFY(feed.isPaused());
        QVERIFY(faceAt(desk.faces(), faceOf(crossing(30)[1])));
        desk.trigger("ageGender");
        MIEN_SOON(!desk.faces().at(0).ageGender);
        MIEN_AT_MOST(std::abs(seconds() - 1), 0.01);

        desk.trigger("pause");
        MIEN_SOON(feed.isPaused() && seconds() > 1.45);
        desk.trigger("pause");
        MIEN_SOON(seconds() < 1);
    }

    void droppedFilesOpenAndBadOnesSayWhy() {
        Desk desk;
        desk.launch("demo");
        desk.window->showNormal();
        desk.window->resize(1000, 560);
        Desk::drop(*desk.window, {desk.home.write("<b>notes.mp4", "text")});
        MIEN_SOON(desk.view().trouble().contains("<b>notes.mp4 is not a photo or video"));
        Desk::drop(*desk.window, {writePhoto(desk.home / "tall.jpg", portrait(Who::Hopper))});
        MIEN_SOON(desk.faces().size() == 1);
        QVERIFY(desk.view().trouble().isEmpty());
        const QRectF picture = desk.view().pictureRect();
        MIEN_AT_MOST(std::abs(picture.width() / picture.height() - 0.8), 0.005);
        QCOMPARE(picture.height(), desk.view().height());
    }

    void aStreamsPasswordIsNeverShownOrSaved() {
        StreamServer server(StreamServer::Protocol::Http, scene(sideBySide(0)));
        Desk desk;
        desk.launch(server.url("me:hunter2@"));
        MIEN_SOON(desk.faces().size() == 2);
        server.behaviour = StreamServer::Behaviour::Drop;
        MIEN_SOON(!desk.view().trouble().isEmpty());
        QString all = desk.view().trouble();
        for (const QObject* object : desk.window->findChildren<QObject*>())
            all += object->property("text").toString() + object->property("toolTip").toString();
        desk.window.reset();
        all += toQString(readFile(desk.home / "config/mien/mien.conf"));
        MIEN_CONTAINS(all, "mirrorCameras");
        QVERIFY(!all.contains("hunter2"));
    }

    void snapshotsAndRecordingsShowWhatTheWindowShows() {
        Desk desk;
        desk.launch("demo");
        MIEN_SOON(desk.faces().size() == 2);
        desk.trigger("blur");
        desk.trigger("snapshot");
        desk.trigger("record");
        MIEN_SOON(desk.frame());
        const std::int64_t start = desk.frame()->result.index;
        MIEN_SOON(desk.frame()->result.index > start + 15);
        desk.trigger("record");
        MIEN_SOON(desk.window->statusBar()->currentMessage().endsWith(".mp4") && !desk.saved(".png").empty());

        const std::vector<Frame> frames = readAll(desk.saved(".mp4"));
        QVERIFY(frames.size() > 3);
        for (const cv::Mat& pixels : {readPhoto(desk.saved(".png")), frames.front().pixels, frames.back().pixels}) {
            QCOMPARE(pixels.size(), cv::Size(1280, 720));
            QVERIFY(analyzer().analyse(pixels, {.minFace = 80}).empty());
        }
    }

    void aClassifierAndADetectorAreChosenAndRemembered() {
        Desk desk;
        const std::filesystem::path model = writeSeededMobileNet(desk.home.path());
        const auto choose = [&](const std::filesystem::path& file) {
            desk.pickSetting("Classifier", 1);
            desk.answerFileDialog(file);
        };
        const auto firstClass = [&] {
            return desk.frame() ? without(desk.frame()->style.fields, Analysis::Mesh).back().classes.at(0) : "";
        };
        desk.launch("demo");
        MIEN_SOON(firstClass() == "neutral");
        choose(desk.home.write("notes.json", "{}"));
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "notes.json");
        desk.dialog<MessageDialog>()->accept();
        const QSignalSpy reopenings(&desk.window->feed(), &Feed::sourceChanged);
        choose(model);
        MIEN_SOON(firstClass() == "class 0" && !desk.faces().empty());
        QCOMPARE(desk.faces().at(0).expressions.size(),
                 without(desk.frame()->style.fields, Analysis::Mesh).back().width());
        QCOMPARE(reopenings.size(), 0);
        desk.pickSetting("Detector", 1);

        desk.launch("demo");
        MIEN_SOON(firstClass() == "class 0");
        QCOMPARE(desk.frame()->result.settings.detector, "mtcnn");
        std::filesystem::remove(model);
        desk.launch("demo");
        MIEN_SOON(firstClass() == "neutral" && desk.dialog<MessageDialog>());
    }

    void theDiagnosticsAreCopied() {
        plugIn(0, cameraCalled("Front"));
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch();
        MIEN_SOON(desk.namesOnScreen().contains("Hopper"));
        desk.trigger("diagnostics");
        MIEN_SOON(!QGuiApplication::clipboard()->text().isEmpty());
        const QString report = QGuiApplication::clipboard()->text();
        for (const char* fact : {"Mien " MIEN_VERSION, qVersion(), "OpenCV " CV_VERSION, "kernels", "320x180@30 MJPG",
                                 "started in 640x360@30 MJPG"})
            MIEN_CONTAINS(report, fact);
        QVERIFY(!report.contains("Hopper") && !report.contains(toQString(desk.home.path())));
    }

    void everyIconIsDrawnInThePalettesColour() {
        Desk desk;
        desk.launch("demo");
        for (const QAction* action : desk.window->findChildren<QAction*>()) {
            if (action->icon().isNull() || action->text().isEmpty())
                continue;
            const QImage image = action->icon().pixmap(48).toImage();
            const QColor ink = QGuiApplication::palette().color(QPalette::ButtonText);
            int inked = 0;
            for (int pixel = 0; pixel < 48 * 48; ++pixel)
                if (const QColor colour = image.pixelColor(pixel % 48, pixel / 48); colour.alpha() > 128)
                    inked += std::abs(colour.lightness() - ink.lightness()) <= 1 ? 1 : 0; // edges are rounded
            QVERIFY2(inked > 100, qPrintable(action->text()));
        }
    }

    void fullScreenShowsOnlyTheVideo() {
        Desk desk;
        desk.launch("demo");
        desk.trigger("fullScreen");
        MIEN_SOON(desk.view().size() == desk.window->size());
        desk.trigger("fullScreen");
        QVERIFY(desk.window->menuBar()->isVisible());
        QVERIFY(desk.child<QListView>("Faces in view").isVisible());
    }

    void theManualOpensAndEveryLinkInItLeadsSomewhere() {
        Desk desk;
        desk.launch("demo");
        desk.trigger("manual");
        auto& browser = desk.child<QTextBrowser>("Page");
        MIEN_CONTAINS(browser.toPlainText(), "Naming people");
        const QRegularExpression href("href=\"([^\":]+)\"");
        for (const QString& page : QDir(":/docs").entryList()) {
            const QUrl address("qrc:/docs/" + page);
            browser.setSource(address);
            for (const QRegularExpressionMatch& link : href.globalMatch(browser.toHtml())) {
                const QUrl target = address.resolved(QUrl(link.captured(1)));
                QVERIFY2(QFile::exists(':' + target.path()), qPrintable(page + " links to " + link.captured(1)));
                browser.setSource(target);
                if (target.hasFragment())
                    MIEN_CONTAINS(browser.toHtml(), "name=\"" + target.fragment() + '"');
            }
        }
    }

    void itFitsASmallScreenAndEveryControlHasAName() {
        Desk desk;
        desk.launch("demo");
        QVERIFY(QRect(0, 0, 1024, 560).contains(QRect({}, desk.window->minimumSizeHint())));
        for (const QWidget* widget : desk.window->findChildren<QWidget*>()) {
            const bool isControl = qobject_cast<const QListView*>(widget) || qobject_cast<const QLineEdit*>(widget) ||
                                   qobject_cast<const QSlider*>(widget) || qobject_cast<const QComboBox*>(widget);
            if (isControl && widget->window() == &*desk.window)
                QVERIFY2(!widget->accessibleName().isEmpty(), widget->metaObject()->className());
        }
    }

    void aFileWhoseNameIsNotUtf8OpensAndItsWarningIsShown() {
        Desk desk;
        const std::filesystem::path clip = writeVideo(desk.home / "clip.mp4", sideBySide, 3);
        desk.launch(desk.home.write("caf\xE9.mp4", readFile(clip)));
        MIEN_SOON(desk.faces().size() == 2);
        const std::filesystem::path several = convertVideo(clip, {"-s", "320x180", "-f", "apng"}, desk.home / "a.png");
        Desk::drop(*desk.window, {desk.home.write("100% caf\xE9.png", readFile(several))});
        MIEN_SOON(desk.frame() && desk.frame()->pixels.cols == 320);
        MIEN_CONTAINS(desk.view().notice(), "holds several pictures");
    }

    void aStreamAsksForTrustAndAPasswordAndSaysWhenItIsOut() {
        StreamServer server(StreamServer::Protocol::Rtsp, scene(sideBySide(0)));
        server.behaviour = StreamServer::Behaviour::Refuse;
        Desk desk;
        const TlsFront front(server.url("me:wrong@"), desk.home.path());
        desk.launch(front.url);
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), front.fingerprint.substr(0, 47));
        desk.dialog<MessageDialog>()->answers().first()->click();
        MIEN_SOON(desk.dialog<QDialog>() && desk.dialog<QDialog>()->objectName() == "password");
        QCOMPARE(server.logins.load(), 1);
        desk.dialog<QDialog>()->findChildren<QLineEdit*>().at(1)->setText("right");
        desk.dialog<QDialog>()->accept();

        const auto& position = desk.child<QToolButton>("position");
        MIEN_SOON(desk.faces().size() == 2 && position.text() == "Live");
        server.behaviour = StreamServer::Behaviour::Drop;
        MIEN_SOON(position.text() == "No signal");
    }

    void aFileOverHttpEndsAndCanBePlayedAgain() {
        Desk desk;
        writeVideo(desk.home / "clip.mp4", sideBySide, 15);
        const WebServer server(WebServer::filesIn(desk.home.path()));
        desk.launch(server.url("/clip.mp4"));
        const auto& position = desk.child<QToolButton>("position");
        MIEN_SOON(position.text() == "Ended");
        const std::size_t requests = server.requests().size();
        desk.trigger("pause");
        MIEN_SOON(server.requests().size() > requests);
    }

    void aCameraThatNeedsLibcameraIsPassedOverWithTheReason() {
        plugIn(0, {.name = "ipu6", .needsLibcamera = true});
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.view().notice().contains("ipu6 works only through libcamera"));
        plugIn(1, {.picture = [](int) { return scene(sideBySide(0)); }});
        desk.launch();
        MIEN_SOON(streamingMode(1).format != 0);
        MIEN_CONTAINS(desk.window->statusBar()->currentMessage(), "libcamera");
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
