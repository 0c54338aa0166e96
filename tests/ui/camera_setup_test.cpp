#include "tests/support/fake_camera.h"
#include "tests/support/services.h"
#include "tests/support/stream_server.h"
#include "tests/support/window.h"
#include "ui/watch/cameras/zone_view.h"

#include <QListWidget>

using namespace mien;
using namespace mien::test;

namespace {

QStringList loggedNames(Desk& desk) {
    QStringList names = rowsOf(desk.child<QListView>("Visits"));
    names.sort();
    return names;
}

void fillIn(Desk& desk, const QString& name, const std::string& address) {
    desk.child<QAction>("newCamera").trigger();
    desk.child<QLineEdit>("cameraName").setText(name);
    desk.child<QComboBox>("cameraAddress").setEditText(toQString(address));
}

void drag(ZoneView& view, QPointF from, QPointF to) {
    const QRectF picture = view.pictureRect();
    const auto at = [&](QPointF share) {
        return (picture.topLeft() + QPointF(share.x() * picture.width(), share.y() * picture.height())).toPoint();
    };
    view.repaint();
    QTest::mousePress(&view, Qt::LeftButton, {}, at(from));
    QTest::mouseRelease(&view, Qt::LeftButton, {}, at(to));
}

} // namespace

class CameraSetupTest : public QObject {
    Q_OBJECT

    const Keyring keyring_;

private Q_SLOTS:
    void init() { unplugAll(); }

    void onlyThePersonInsideADrawnZoneIsLogged() {
        const auto areThere = std::make_shared<std::atomic<bool>>();
        plugIn(0, {.picture = [areThere](int frame) { return *areThere ? scene(sideBySide(frame)) : scene({}); }});
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
        SavedCamera{"Door", "0"}.save();
        desk.launch();
        desk.trigger("place-door-camera");
        MIEN_SOON(frameOf(desk, "Door"));
        auto& view = desk.child<ZoneView>("Preview");
        view.draw->trigger();
        drag(view, {0.5, 0.5}, {0.51, 0.51});
        QVERIFY(SavedCamera::all().at(0).framing.zones.empty());
        // A webcam is shown mirrored, so Collins, who stands on the picture's left, is seen on the right.
        drag(view, {0.55, 0.02}, {0.98, 0.98});
        QCOMPARE(SavedCamera::all().at(0).checkedFraming().zones.size(), 1U);

        for (int launch = 0; launch < 2; ++launch, desk.launch()) {
            *areThere = true;
            MIEN_SOON(loggedNames(desk) == QStringList{"Collins"});
            const std::int64_t seen = frameOf(desk, "Door")->result.index;
            MIEN_SOON(frameOf(desk, "Door")->result.index > seen + 45);
            QCOMPARE(loggedNames(desk), QStringList{"Collins"});
        }
        desk.trigger("place-door-camera");
        desk.child<QAction>("clearZones").trigger();
        MIEN_SOON(loggedNames(desk) == QStringList({"Collins", "Hopper"}));
    }

    void aTestShowsThePictureOrTheReasonAndLogsNothingUntilItIsSaved() {
        StreamServer hall(StreamServer::Protocol::Http, scene({{Who::Collins, {300, 180}}}));
        const WebServer wrong([](const std::string&) { return WebServer::reply("404 Not Found"); });
        Desk desk;
        desk.launch(writePhoto(desk.home / "a.jpg", scene({})));
        desk.trigger("place-door-camera");
        auto& view = desk.child<ZoneView>("Preview");
        fillIn(desk, "Hall", wrong.url("/live"));
        desk.child<QPushButton>("testCamera").click();
        MIEN_SOON(view.trouble().contains("127.0.0.1"));

        fillIn(desk, "Hall", hall.url());
        desk.child<QPushButton>("testCamera").click();
        MIEN_SOON(!view.pictureRect().isEmpty() && desk.child<QPushButton>("storeCamera").isEnabled());
        QVERIFY(view.trouble().isEmpty() && SavedCamera::all().empty() && loggedNames(desk).isEmpty());
        desk.child<QPushButton>("storeCamera").click();
        MIEN_SOON(loggedNames(desk) == QStringList{"Stranger 1"});

        auto& aspect = desk.child<QComboBox>("aspect");
        aspect.setCurrentText("4:3");
        Q_EMIT aspect.activated(aspect.currentIndex());
        MIEN_SOON(frameOf(desk, "Hall")->pixels.size() == cv::Size(640, 480));
        desk.child<QLineEdit>("cameraName").setText("Lobby");
        MIEN_SOON(desk.child<QPushButton>("storeCamera").isEnabled());
        desk.child<QPushButton>("storeCamera").click();
        MIEN_SOON(frameOf(desk, "Lobby") && frameOf(desk, "Lobby")->pixels.rows == 480);
        QCOMPARE(SavedCamera::all().size(), 1U);

        hall.behaviour = StreamServer::Behaviour::Drop;
        MIEN_SOON(rowsOf(desk.child<QListWidget>("cameraList")) == QStringList{"Lobby\nNo picture"});
        const ViewFramePtr dead = frameOf(desk, "Lobby");
        const cv::Scalar colour = cv::mean(dead->pixels);
        QVERIFY(dead->result.faces.empty() && colour[0] == colour[2] && colour[0] < 100);
        hall.behaviour = StreamServer::Behaviour::Serve;
        MIEN_SOON(frameOf(desk, "Lobby")->result.faces.size() == 1);
    }

    void aCameraOnItsSideIsTurnedOnAYes() {
        plugIn(0, {.modes = {{V4L2_PIX_FMT_YUYV, {360, 640}, 30}},
                   .picture = [](int frame) { return Framing{1}.applyTo(scene(sideBySide(frame))); }});
        Desk desk;
        SavedCamera{"Door", "0"}.save();
        desk.launch();
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(allText(*desk.dialog<MessageDialog>()), "sideways at Door");
        QTest::keyClick(desk.dialog<MessageDialog>(), Qt::Key_Return);
        MIEN_SOON(desk.faces().size() == 2 && desk.frame()->pixels.cols == 640);
        QCOMPARE(SavedCamera::all().at(0).framing.rotation, "270");
    }

    void aCameraThatIsWatchedElsewhereIsOnlyShownUntilThatStops() {
        plugIn(0, {.picture = [](int) { return scene({{Who::Collins, {300, 180}}}); }});
        Desk desk;
        SavedCamera{"Door", "0"}.save();
        auto claim = claimCamera("Door");
        desk.launch();
        desk.trigger("place-door-camera");
        MIEN_SOON(frameOf(desk, "Door") && frameOf(desk, "Door")->result.index > 60);
        QVERIFY(loggedNames(desk).isEmpty());
        claim.reset();
        MIEN_SOON(loggedNames(desk) == QStringList{"Stranger 1"});
        QVERIFY(!claimCamera("Door"));
    }

    void savingACameraSendsNoDepartureForAnother() {
        const StreamServer hall(StreamServer::Protocol::Http, scene({}));
        plugIn(0, {.picture = [](int) { return scene({{Who::Collins, {300, 180}}}); }});
        Mosquitto mosquitto;
        mosquitto.start();
        Desk desk;
        SavedCamera{"Door", "0"}.save();
        QSettings("mien", "mien").setValue("events/broker", toQString(mosquitto.url()));
        desk.launch();
        MIEN_SOON(mosquitto.heard().filter("mien/door/event {").size() == 1);
        SavedCamera{"Hall", hall.url()}.save(); // as the command does
        MIEN_SOON(frameOf(desk, "Hall") && mosquitto.retained("mien/hall/status") == "online");
        desk.window->wall().forget("Hall");
        MIEN_SOON(mosquitto.retained("mien/hall/#").isEmpty());
        QCOMPARE(mosquitto.heard().filter("mien/door/event {").size(), 1);
        QVERIFY(!mosquitto.heard().contains("mien/status offline"));
    }

    void withoutATrayTheWindowReallyCloses() {
        Desk desk;
        desk.launch();
        desk.trigger("stayInTray");
        QCloseEvent closing;
        QSpontaneKeyEvent::setSpontaneous(&closing);
        qApp->notify(&*desk.window, &closing);
        QVERIFY(closing.isAccepted());
    }
};

QTEST_MAIN(CameraSetupTest)
#include "camera_setup_test.moc"
