#include "tests/support/fake_camera.h"
#include "tests/support/services.h"
#include "tests/support/stream_server.h"
#include "tests/support/window.h"
#include "ui/watch/attendance_window.h"
#include "ui/watch/camera_grid.h"
#include "ui/watch/save_camera_dialog.h"
#include "vision/media/streams/address_secrets.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QFileDialog>
#include <QGroupBox>
#include <QInputDialog>
#include <QPushButton>
#include <QSignalSpy>
#include <QTableView>

#include <random>

using namespace mien;
using namespace mien::test;

namespace {

const Placed visitor{Who::Hopper, {300, 180}, 0.6, 10};

void saveAs(Desk& desk, const QString& name, const std::string& address = {}) {
    desk.trigger(address.empty() ? "saveCamera" : "addCamera");
    QDialog& dialog = *desk.dialog<SaveCameraDialog>();
    dialog.findChild<QLineEdit*>("name")->setText(name);
    dialog.findChild<QLineEdit*>("address")->setText(toQString(address));
    QTest::keyClick(&dialog, Qt::Key_Return);
}

/// Each as "title@camera", in alphabetical order.
QStringList visitsOf(Desk& desk) {
    const QAbstractItemModel& model = *desk.child<QListView>("Visits").model();
    QStringList rows;
    for (int row = 0; row < model.rowCount(); ++row)
        rows << model.index(row, 0).data().toString() + '@' +
                    model.index(row, 0).data(VisitsModel::cameraRole).toString();
    rows.sort();
    return rows;
}

QStringList titlesOf(Desk& desk) {
    return visitsOf(desk).replaceInStrings(QRegularExpression("@.*"), "");
}

std::string settingsOf(const Desk& desk) {
    return readFile(desk.home / "config/mien/mien.conf");
}

} // namespace

class WatchingTest : public QObject {
    Q_OBJECT

    const Keyring keyring_;
    const std::shared_ptr<std::atomic<bool>> isThere_ = std::make_shared<std::atomic<bool>>();

    /// Leaves the first visit closed, and a second one going on.
    void comeTwice(Desk& desk) {
        MIEN_SOON(titlesOf(desk).size() == 1);
        *isThere_ = false;
        const auto& model = static_cast<const VisitsModel&>(*desk.child<QListView>("Visits").model());
        MIEN_SOON(!model.cameraRows().front().isOpen);
        *isThere_ = true;
        MIEN_SOON(titlesOf(desk).size() == 2);
    }

private Q_SLOTS:
    void init() {
        qputenv("DBUS_SESSION_BUS_ADDRESS", keyring_.address().toUtf8());
        *isThere_ = true;
        plugIn(0, {.picture = [isThere = isThere_](int) { return *isThere ? scene({visitor}) : scene({}); }});
    }

    void savedCamerasReopenInAGridAndOneThatStallsHoldsUpNoOther() {
        StreamServer hall(StreamServer::Protocol::Http, scene({{Who::Collins, {300, 180}}}));
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
        desk.launch();
        MIEN_SOON(desk.frame());
        saveAs(desk, "<b>Door</b> & yard");
        saveAs(desk, "<B>DOOR</B> & YARD", hall.url());
        MIEN_CONTAINS(allText(*desk.dialog<SaveCameraDialog>()), "must differ");
        desk.dialog<SaveCameraDialog>()->reject();
        saveAs(desk, "Hall", hall.url());
        MIEN_SOON(frameOf(desk, "Hall") && frameOf(desk, "<b>Door</b> & yard"));
        QVERIFY(!titlesOf(desk).contains("No picture"));

        desk.launch();
        const auto& grid = *desk.window->findChild<CameraGrid*>();
        MIEN_SOON(visitsOf(desk) == QStringList({"Collins@Hall", "Hopper@<b>Door</b> & yard"}));
        QVERIFY(grid.isVisible());
        QTest::mouseClick(&desk.child<VideoView>("Hall"), Qt::LeftButton);
        QVERIFY(!grid.isVisible());
        QCOMPARE(desk.namesOnScreen(), QStringList{"Collins"});
        desk.trigger("grid");
        QVERIFY(grid.isVisible());

        hall.behaviour = StreamServer::Behaviour::Stall;
        MIEN_SOON(visitsOf(desk).contains("No picture@Hall"));
        const std::int64_t index = frameOf(desk, "<b>Door</b> & yard")->result.index;
        MIEN_SOON(frameOf(desk, "<b>Door</b> & yard")->result.index > index + 20);

        desk.window->feed().open("demo");
        QVERIFY(!grid.isVisible());
        desk.window->wall().forget("Hall");
        desk.launch();
        MIEN_SOON(desk.namesOnScreen() == QStringList{"Hopper"});
        QCOMPARE(desk.window->wall().cameras().size(), 1U);
    }

    void aPasswordGoesToTheKeyringOrIsAskedFor() {
        StreamServer server(StreamServer::Protocol::Rtsp, scene({}));
        server.behaviour = StreamServer::Behaviour::Refuse;
        Desk desk;
        desk.launch("demo");
        saveAs(desk, "Gate", server.url("me:right@"));
        MIEN_SOON(frameOf(desk, "Gate"));
        MIEN_CONTAINS(settingsOf(desk), "Gate");
        desk.launch();
        MIEN_SOON(desk.frame());

        qunsetenv("DBUS_SESSION_BUS_ADDRESS");
        desk.window.reset();
        const int connections = server.connections;
        desk.launch();
        MIEN_SOON(desk.dialog<QDialog>());
        QCOMPARE(server.connections.load(), connections);
        MIEN_SOON(visitsOf(desk) == QStringList{"No picture@Gate"});
        QDialog& login = *desk.dialog<QDialog>();
        login.findChildren<QLineEdit*>().at(1)->setText("right");
        login.accept();
        MIEN_SOON(desk.frame());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "asked for at each start");
        desk.window.reset();
        QVERIFY(!toQString(settingsOf(desk)).contains("right"));
    }

    void noSecretOfAnyShapeIsLeftInASavedAddress() {
        std::mt19937 random(1);
        for (int round = 0; round < 2000; ++round) {
            std::string password;
            for (unsigned part = random() % 4; part-- > 0;)
                password += std::array{"@", "/", "#", "?", ":", "2024", "s3", "%2F"}.at(random() % 8);
            const std::string address = "rtsp://me:" + password.append("s3@cam:554/live");
            std::string said;
            const std::string refusal = errorOf([&] { said = SavedCamera::checked("a", address, {}).address; });
            QVERIFY2(said == "rtsp://me@cam:554/live" || (said.empty() && !toQString(refusal).contains("s3")),
                     address.c_str());
        }
        const std::string withToken = "https://cam/v?token=s3&size=2#trust=ab";
        QCOMPARE(withoutSecrets(withToken), "https://cam/v?token=&size=2#trust=ab");
        qputenv("MIEN_PASSWORD_A", "s3");
        QCOMPARE(keyring::withPasswordFrom("MIEN_PASSWORD_A", withoutSecrets(withToken)), withToken);
        for (const char* address : {"rtsp://me@cam/live", "https://cam/#trust=ab", "camera:Cam@usb-1"})
            QVERIFY2(!hasSecrets(address) && withoutSecrets(address) == address, address);
    }

    void aSavedTokenMovesToTheKeyringAndIsAskedForWithoutIt() {
        const StreamServer server(StreamServer::Protocol::Http, scene({}));
        const std::string address = server.url() + "/xyzzy";
        Desk desk;
        SavedCamera{"Gate", address}.save();
        desk.launch();
        MIEN_SOON(desk.frame() && desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "moved it to the keyring");
        desk.dialog<MessageDialog>()->accept();
        saveAs(desk, "Yard");
        desk.launch();
        MIEN_SOON(frameOf(desk, "Yard") && desk.window->wall().cameras().size() == 1);

        qunsetenv("DBUS_SESSION_BUS_ADDRESS");
        desk.launch();
        MIEN_SOON(desk.dialog<QInputDialog>());
        QCOMPARE(desk.dialog<QInputDialog>()->textValue(), toQString(server.url() + "/***"));
        desk.dialog<QInputDialog>()->setTextValue(toQString(address));
        desk.dialog<QInputDialog>()->accept();
        MIEN_SOON(desk.frame());
        desk.window.reset();
        QVERIFY(!toQString(settingsOf(desk)).contains("xyzzy"));
    }

    void whatAnotherProgramSavedMeanwhileStays() {
        Desk desk;
        Preferences first = Preferences::load();
        Preferences second = Preferences::load();
        first.keptPeople = {"7"};
        second.panel = 1;
        QVERIFY(!first.save() && !second.save());
        QCOMPARE(Preferences::load().keptPeople, QStringList{"7"});
        QCOMPARE(Preferences::load().panel, 1);

        SavedCamera{"Door", "0"}.save();
        desk.launch();
        MIEN_SOON(desk.frame());
        SavedCamera{"Hall", "1"}.save();
        saveAs(desk, "Hall");
        MIEN_CONTAINS(allText(*desk.dialog<SaveCameraDialog>()), "already called");
        QCOMPARE(SavedCamera::all().size(), 2U);

        SavedCamera{"Hall", "1"}.forget(this, [](const std::optional<Error>&) {});
        SavedCamera{"Hall", "1", "640x480"}.saveMode();
        SavedCamera{"Door", "0", "640x480"}.saveMode();
        QCOMPARE(SavedCamera::all().size(), 1U);
        QCOMPARE(SavedCamera::all().front().mode, "640x480");
    }

    void aDamagedFileIsToldAndKeptAndItsCamerasPlay() {
        Desk desk;
        const std::string text = "[cameras]\n1\\address=0\n1\\name=Door\n2\\address=1\n2\\na";
        desk.home.write("config/mien/mien.conf", text);
        desk.launch();
        MIEN_SOON(frameOf(desk, "Door") && desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "damaged at line 5");
        desk.window.reset();
        QCOMPARE(settingsOf(desk), text);
    }

    void camerasThatAServiceWatchesAreLeftToItAndItsVisitsListed() {
        Desk desk;
        Gallery gallery(desk.galleryFile(), Access::Write);
        gallery.setVisitDays(1);
        SavedCamera{"Door", "0"}.save();
        auto claim = claimCamera("Door");
        const auto store = [&] {
            const auto now = static_cast<double>(std::time(nullptr));
            gallery.visits.store(std::array{StoredVisit{randomId(), {}, "", now, now, "Door"}});
        };
        store();
        desk.launch();
        MIEN_SOON(visitsOf(desk) == QStringList{"Unknown@Door"});
        store();
        MIEN_SOON(visitsOf(desk) == QStringList({"Unknown@Door", "Unknown@Door"}));
        MIEN_CONTAINS(desk.view().notice(), "mien watch");
        QVERIFY(!frameOf(desk, "Door"));

        claim.reset();
        desk.trigger("names");
        desk.launch();
        MIEN_SOON(visitsOf(desk).contains("Stranger 1@Door"));
    }

    void enrollingAStrangerNamesAllTheirVisitsAndKeepingStoresThoseListed() {
        Desk desk;
        desk.launch();
        comeTwice(desk);
        MIEN_SOON(titlesOf(desk) == QStringList({"Stranger 1", "Stranger 1"}));
        QVERIFY(!std::filesystem::exists(desk.galleryFile()));
        desk.pickSetting("Keep visits", 1);
        desk.dialog<SettingsDialog>()->accept();
        const auto stored = [&] {
            std::string names;
            for (const StoredVisit& visit : Gallery(desk.galleryFile(), Access::Read).visits.during())
                names += visit.name + ';';
            return names;
        };
        MIEN_SOON(stored() == ";;");

        choose(desk.child<QListView>("Visits"), "Stranger 1");
        desk.child<QAction>("nameVisit").trigger();
        typeName(*desk.dialog<EnrolDialog>(), "Grace");
        MIEN_SOON(titlesOf(desk) == QStringList({"Grace", "Grace"}) && stored() == "Grace;Grace;");
        MIEN_SOON(desk.namesOnScreen() == QStringList{"Grace"});
        desk.trigger("undo");
        MIEN_SOON(!titlesOf(desk).contains("Grace") && stored() == ";;");

        unplug(0);
        desk.launch();
        MIEN_SOON(desk.frame() && desk.window->feed().address() == "demo");
        MIEN_SOON(titlesOf(desk).mid(titlesOf(desk).contains("No picture") ? 1 : 0) ==
                  QStringList({"Unknown", "Unknown"}));
    }

    void aKeptStrangerIsKnownAfterARestart() {
        Desk desk;
        Gallery gallery(desk.galleryFile(), Access::Write);
        gallery.setVisitDays(7);
        gallery.setStrangerDays(1);
        desk.launch();
        MIEN_SOON(titlesOf(desk) == QStringList{"Stranger 1"});
        desk.launch();
        MIEN_SOON(titlesOf(desk) == QStringList({"Stranger 1", "Stranger 1"}));
        choose(desk.child<QListView>("Visits"), "Stranger 1");
        desk.child<QAction>("nameVisit").trigger();
        typeName(*desk.dialog<EnrolDialog>(), "Grace");
        MIEN_SOON(titlesOf(desk) == QStringList({"Grace", "Grace"}));
        desk.window.reset();
        QVERIFY(gallery.strangers.all().empty());
    }

    void aMisnamedFaceIsCorrectedInViewOrFromItsVisit() {
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch();
        const auto isShownAs = [&](const QString& onScreen, const QString& listed) {
            return desk.namesOnScreen() == QStringList{onScreen} && titlesOf(desk) == QStringList{listed};
        };
        MIEN_SOON(isShownAs("Hopper", "Hopper"));
        desk.clickToName(faceOf(visitor));
        MIEN_SOON(desk.dialog<MessageDialog>());
        desk.child<QPushButton>("someoneElse").click();
        MIEN_SOON(desk.dialog<EnrolDialog>());
        QCOMPARE(desk.dialog<EnrolDialog>()->findChild<QLineEdit*>()->text(), "");
        typeName(*desk.dialog<EnrolDialog>(), "Twin");
        MIEN_SOON(isShownAs("Twin", "Twin"));
        desk.trigger("undo");
        MIEN_SOON(isShownAs("Hopper", "Hopper"));

        choose(desk.child<QListView>("Visits"), "Hopper");
        desk.child<QAction>("disownVisit").trigger();
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "will keep its measurements");
        desk.dialog<MessageDialog>()->answers().first()->click();
        MIEN_SOON(isShownAs("Unknown", "Stranger 1"));
        desk.launch();
        MIEN_SOON(isShownAs("Unknown", "Stranger 1"));
    }

    void activatingAVideosVisitSeeksToItAndTheListStays() {
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
        const Script inTurn = [](int frame) {
            return frame < 15 ? std::vector<Placed>()
                              : std::vector{frame < 40 ? visitor : Placed{Who::Collins, {500, 180}}};
        };
        desk.launch(writeVideo(desk.home / "clip.mp4", inTurn, 65));
        const QStringList both{"Collins", "Hopper"};
        MIEN_SOON(desk.window->feed().hasEnded() && titlesOf(desk) == both);
        auto& list = desk.child<QListView>("Visits");
        choose(list, "Hopper");
        QTest::keyClick(&list, Qt::Key_Return);
        MIEN_SOON(desk.frame()->result.frame.seconds < 1);
        QVERIFY(desk.frame()->result.frame.seconds > 0.45);
        for (const bool playsOn : {false, true}) {
            desk.window->feed().setPaused(!playsOn);
            MIEN_SOON(desk.window->feed().isPaused());
            QCOMPARE(titlesOf(desk), both);
        }
    }

    void attendanceNeedsNoCamera() {
        Desk desk;
        Gallery gallery(desk.galleryFile(), Access::Write);
        gallery.add(std::array{madeUp("Ada", 1), madeUp("Émile", 2)});
        gallery.setVisitDays(365);
        const auto visit = [&](const char* name, int daysAgo) {
            const auto nine =
                static_cast<double>(QDateTime(QDate::currentDate().addDays(-daysAgo), {9, 0}).toSecsSinceEpoch());
            return StoredVisit{randomId(), gallery.people.named(name).id, name, nine, nine + 5400, "door"};
        };
        gallery.visits.store(std::array{visit("Ada", 1), visit("Émile", 1), visit("Ada", 2), visit("Ada", 20)});
        desk.launch(writePhoto(desk.home / "wall.jpg", scene({})));
        desk.trigger("attendance");
        QAbstractItemModel& table = *desk.child<QTableView>("Attendance").model();
        const QAbstractItemModelTester tester(&table);
        MIEN_SOON(table.rowCount() == 3);
        QStringList row;
        for (int column = AttendanceModel::Name; column < AttendanceModel::Timeline; ++column)
            row << table.index(1, column).data().toString();
        QCOMPARE(row, QStringList({"Émile", "09:00", "10:30", "1 h 30 min"}));
        QTest::keyClick(&desk.child<QComboBox>("Days"), Qt::Key_Down);
        MIEN_SOON(table.rowCount() == 4);
        desk.child<QLineEdit>("Search attendance").setText("éM");
        QCOMPARE(table.rowCount(), 1);

        desk.child<QPushButton>("exportAttendance").click();
        desk.dialog<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(desk.home / "a.csv"));
        static_cast<QDialog*>(desk.dialog<QFileDialog>())->accept();
        MIEN_SOON(readFile(desk.home / "a.csv").ends_with(",5400.00\n"));
        QCOMPARE(std::ranges::count(readFile(desk.home / "a.csv"), '\n'), 2);
    }

    void alertsAreChosenAndNameTheCamera() {
        using enum VisitEvent::Kind;
        Preferences preferences;
        preferences.notifies = true;
        preferences.mutedPeople = {"2"};
        Alerts alerts(preferences);
        QStringList raised;
        connect(&alerts, &Alerts::raised, [&](const QString& text) { raised << text; });
        const auto tell = [&](VisitEvent::Kind kind, std::int64_t id, std::optional<PersonId> person, double length,
                              SourceKind source = SourceKind::Stream) {
            VisitUpdate update;
            update.source.kind = source;
            Visit visit;
            static_cast<StoredVisit&>(visit) = {id, person, person ? "Ada" : "", 0, length, "Door", {}, id < 0};
            update.events.push_back({kind, visit});
            alerts.follow(update);
            return std::exchange(raised, {}).join(';');
        };
        QCOMPARE(tell(Arrived, 1, 1, 0), "Door: Ada has arrived");
        QCOMPARE(tell(Continues, 1, 1, 9) + tell(Arrived, 2, 2, 0) + tell(Arrived, 3, 1, 0, SourceKind::Demo), "");
        QCOMPARE(tell(Arrived, 4, {}, 1.2), "");
        QCOMPARE(tell(Named, 4, 1, 1.5), "Door: Ada has arrived");
        QCOMPARE(tell(Arrived, 5, {}, 1.2), "");
        QCOMPARE(tell(Continues, 5, {}, 2.2), "Door: someone unknown has arrived");
        QCOMPARE(tell(Left, 5, {}, 9) + tell(Down, -1, {}, 0), "");
        QCOMPARE(tell(Up, -1, {}, 3) + tell(Down, -2, {}, 0), "");
        QCOMPARE(tell(Continues, -2, {}, 11), "Door gives no picture");
        QCOMPARE(tell(Continues, -2, {}, 12), "");
        QCOMPARE(tell(Up, -2, {}, 13), "Door works again");
        preferences.notifiesOfStrangers = preferences.notifiesOfOutages = false;
        QCOMPARE(tell(Arrived, 6, {}, 3) + tell(Down, -3, {}, 20), "");
    }

    void theWindowAlertsRunsAProgramAndPublishes() {
        Mosquitto mosquitto("right");
        mosquitto.start();
        Desk desk;
        const std::filesystem::path hook = desk.home.write("hook", "#!/bin/sh\ncat >>\"$0.log\"\n");
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch("demo");
        desk.trigger("events");
        SettingsDialog& dialog = *desk.dialog<SettingsDialog>();
        dialog.findChild<QGroupBox*>()->setChecked(true);
        desk.child<QLineEdit>("Program").setText(toQString(hook));
        desk.child<QLineEdit>("Broker").setText(toQString(mosquitto.url("me:right@")));
        dialog.accept();
        MIEN_CONTAINS(allText(dialog), "chmod");
        std::filesystem::permissions(hook, std::filesystem::perms::owner_all);
        dialog.accept();
        MIEN_SOON(mosquitto.retained("mien/status") == "online" && titlesOf(desk).size() == 2);

        desk.launch();
        const QSignalSpy alerts(&desk.window->alerts(), &Alerts::raised);
        MIEN_SOON(alerts.size() == 1 && mosquitto.heard().filter("\"event\":\"arrived\"").size() == 1);
        desk.window.reset();
        MIEN_SOON(mosquitto.heard().filter("\"event\":\"left\"").size() == 1);
        QCOMPARE(toQString(readFile(desk.home / "hook.log")).count("Hopper"), 2);
        QVERIFY(!toQString(settingsOf(desk)).contains("right"));
    }
};

QTEST_MAIN(WatchingTest)
#include "watching_test.moc"
