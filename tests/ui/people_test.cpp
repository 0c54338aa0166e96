#include "tests/support/fake_camera.h"
#include "tests/support/window.h"
#include "ui/common/row_list.h"
#include "ui/people/guide_dialog.h"
#include "ui/people/import_dialog.h"
#include "ui/people/people_page.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSignalSpy>

using namespace mien;
using namespace mien::test;

namespace {

QListView& showPeople(Desk& desk) {
    desk.trigger("place-person");
    return desk.child<QListView>("Enrolled people");
}

void enrolBoth(const Desk& desk) {
    Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
}

void removeHopper(const Desk& desk) {
    Gallery gallery(desk.galleryFile(), Access::Amend);
    gallery.remove(gallery.people.named("Hopper").id);
}

} // namespace

class PeopleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        plugIn(0, {.picture = [](int) { return scene(sideBySide(0)); }});
    }

    void fromEnrolmentThroughARestartToRemoval() {
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2);
        QVERIFY(!std::filesystem::exists(desk.galleryFile()));
        desk.clickToName(faceOf(sideBySide(0)[1]));
        MIEN_SOON(desk.dialog<EnrolDialog>());
        MIEN_CONTAINS(allText(*desk.dialog<EnrolDialog>()), "stored on this computer only, in ~/gallery.db");
        MIEN_CONTAINS(allText(*desk.dialog<EnrolDialog>()), "consent");
        typeName(*desk.dialog<EnrolDialog>(), "<b>Grace</b>");
        const QStringList named{"<b>Grace</b>", "Unknown"};
        MIEN_SOON(desk.namesOnScreen() == named);
        QCOMPARE(nameAt(desk.faces(), faceOf(sideBySide(0)[1])), "<b>Grace</b>");

        desk.launch();
        MIEN_SOON(desk.namesOnScreen() == named);
        QListView& list = showPeople(desk);
        choose(list, "<b>Grace</b>");
        desk.child<QPushButton>("remove").click();
        MIEN_SOON(desk.namesOnScreen() == QStringList({"", ""}));
        QVERIFY(rowsOf(list).isEmpty());
        QVERIFY(readFile(desk.galleryFile()).find("Grace") == std::string::npos);
        desk.trigger("undo");
        MIEN_SOON(desk.namesOnScreen() == named);
    }

    void anotherProgramsChangesShowAtOnce() {
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2);
        enrolBoth(desk);
        MIEN_SOON(desk.namesOnScreen() == QStringList({"Collins", "Hopper"}));
    }

    void aRemovalIsNotUndoneInAnotherGallery() {
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins)});
        desk.launch();
        QListView& list = showPeople(desk);
        MIEN_SOON(rowsOf(list) == QStringList{"Collins"});
        choose(list, "Collins");
        desk.child<QPushButton>("remove").click();
        MIEN_SOON(desk.action("undo").isEnabled());
        std::filesystem::remove(desk.galleryFile());
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.trigger("undo");
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "replaced");
        MIEN_SOON(desk.namesOnScreen() == QStringList({"Hopper", "Unknown"}));
        QCOMPARE(rowsOf(list), QStringList{"Hopper"});
    }

    void nobodyTakesThePlaceOfAKeptPersonInAnotherGallery() {
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins)});
        Gallery(desk.home / "other.db", Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch();
        QListView& list = showPeople(desk);
        MIEN_SOON(rowsOf(list) == QStringList{"Collins"});
        choose(list, "Collins");
        desk.window->findChild<PeoplePage*>()->findChild<QCheckBox*>()->click();
        desk.trigger("blur");
        MIEN_SOON(desk.namesOnScreen() == QStringList({"", "Collins"}));

        bool hopperWasShown = false;
        const QObject watching;
        connect(&desk.window->feed().presenter(), &Presenter::frameChanged, &watching, [&](const ViewFramePtr& frame) {
            const cv::Rect nose(cv::Point(faceOf(sideBySide(0)[1])), cv::Size(20, 20));
            hopperWasShown = hopperWasShown || difference(frame->pixels(nose), frame->result.frame.pixels(nose)) == 0;
        });
        std::filesystem::copy_file(desk.home / "other.db", desk.galleryFile(),
                                   std::filesystem::copy_options::overwrite_existing);
        MIEN_SOON(rowsOf(list) == QStringList{"Hopper"});
        MIEN_SOON(nameAt(desk.faces(), faceOf(sideBySide(0)[1])) == "Hopper");
        QVERIFY(!hopperWasShown);
        QVERIFY(!rowsOf(desk.child<QListView>("Visits")).contains("Collins"));
    }

    void searchRenameMergeAndUndo() {
        Desk desk;
        enrolBoth(desk);
        desk.launch();
        QListView& list = showPeople(desk);
        const QAbstractItemModelTester tester(list.model());
        MIEN_SOON(rowsOf(list) == QStringList({"Collins", "Hopper"}));
        desk.child<QLineEdit>("Search people").setText("hop");
        QCOMPARE(rowsOf(list), QStringList{"Hopper"});
        QTest::keyClick(&desk.child<QLineEdit>("Search people"), Qt::Key_Return);
        QCOMPARE(list.currentIndex().data(), "Hopper");
        desk.child<QLineEdit>("Search people").clear();

        choose(list, "Hopper");
        desk.child<QPushButton>("rename").click();
        desk.dialog<QInputDialog>()->setTextValue("amazing grace");
        desk.dialog<QInputDialog>()->accept();
        MIEN_SOON(rowsOf(list) == QStringList({"amazing grace", "Collins"}));
        MIEN_SOON(list.currentIndex().data() == "amazing grace");

        desk.child<QPushButton>("merge").click();
        desk.dialog<QInputDialog>()->accept();
        MIEN_SOON(rowsOf(list) == QStringList{"Collins"});
        choose(list, "Collins");
        auto& samples = desk.child<QListWidget>("The person's samples");
        MIEN_SOON(samples.count() == 2);
        samples.setCurrentRow(0);
        desk.child<QPushButton>("removeSample").click();
        MIEN_SOON(samples.count() == 1);

        for (int step = 0; step < 3; ++step)
            desk.trigger("undo");
        MIEN_SOON(desk.namesOnScreen() == QStringList({"Collins", "Hopper"}));
    }

    void inAGroupPhotoTheUserPicksAndIsWarnedOfALookAlike() {
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins)});
        desk.launch();
        MIEN_SOON(desk.namesOnScreen().contains("Collins"));
        showPeople(desk);
        Desk::drop(*desk.window->findChild<PeoplePage*>(), {writePhoto(desk.home / "group.jpg", scene(sideBySide(0))),
                                                            writePhoto(desk.home / "wall.jpg", scene({}))});
        MIEN_SOON(desk.dialog<EnrolDialog>());
        EnrolDialog& dialog = *desk.dialog<EnrolDialog>();
        MIEN_CONTAINS(allText(dialog), "No face was found in wall.jpg");
        typeName(dialog, "Hopper");
        QVERIFY(!dialog.findChild<QPushButton*>("enrol")->isEnabled());

        auto& faces = *dialog.findChild<QListWidget*>();
        faces.item(0)->setSelected(true);
        MIEN_CONTAINS(allText(dialog), "looks like Collins");
        faces.item(0)->setSelected(false);
        faces.item(1)->setSelected(true);
        QVERIFY(!allText(dialog).contains("looks like"));
        dialog.accept();
        MIEN_SOON(desk.namesOnScreen() == QStringList({"Collins", "Hopper"}));
    }

    void guidedEnrolmentPromptsAndKeepsSamples() {
        const auto step = std::make_shared<std::atomic<int>>(0);
        plugIn(0, {.picture = [step](int) {
                   return scene(*step == 0 ? sideBySide(0)
                                           : std::vector<Placed>{{Who::Collins, {320, 220}, *step == 1 ? 0.35 : 1.1}});
               }});
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2);
        desk.trigger("guided");
        for (const char* prompt : {"One person at a time", "Come closer", "Turn a little"}) {
            MIEN_SOON(allText(*desk.dialog<GuideDialog>()).contains(prompt));
            ++*step;
        }
        MIEN_SOON(desk.dialog<EnrolDialog>());
        QVERIFY(!desk.window->settings().isEnrolling());
        typeName(*desk.dialog<EnrolDialog>(), "Eileen");
        MIEN_SOON(desk.namesOnScreen() == QStringList{"Eileen"});
    }

    void aKeptPersonStaysVisibleWhileBlurring() {
        Desk desk;
        enrolBoth(desk);
        desk.launch();
        QListView& list = showPeople(desk);
        MIEN_SOON(desk.namesOnScreen().contains("Hopper"));
        choose(list, "Hopper");
        desk.window->findChild<PeoplePage*>()->findChild<QCheckBox*>()->click();
        desk.trigger("blur");
        MIEN_SOON(desk.frame() && analyzer().analyse(desk.frame()->pixels).size() == 1);
        QVERIFY(faceAt(analyzer().analyse(desk.frame()->pixels), faceOf(sideBySide(0)[1])));
        QCOMPARE(desk.namesOnScreen(), QStringList({"", "Hopper"}));
        QVERIFY(desk.frame()->result.settings.describesEveryFrame);

        const auto& inView = desk.child<QListView>("Faces in view");
        MIEN_SOON(rowsOf(inView).contains("Hopper") && rowsOf(inView).contains("Hidden face"));
        const QAbstractItemModel& visits = *desk.child<QListView>("Visits").model();
        MIEN_SOON(visits.rowCount() == 2);
        for (const QModelIndex& visit : {visits.index(0, 0), visits.index(1, 0)})
            QCOMPARE(visit.data(RowDelegate::thumbnailRole).value<QImage>().isNull(), visit.data() != "Hopper");

        removeHopper(desk);
        MIEN_SOON(desk.window->settings().visibility().keptPeople.empty());
    }

    void visitsAreListedKeptByChoiceAndRemovedWithTheirPerson() {
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch();
        const auto visits = [&] {
            QStringList names = rowsOf(desk.child<QListView>("Visits"));
            names.sort();
            return names;
        };
        const auto stored = [&] { return Gallery(desk.galleryFile(), Access::Read).visits.during().size(); };
        auto* model = static_cast<VisitsModel*>(desk.child<QListView>("Visits").model());
        std::optional<QAbstractItemModelTester> tester(std::in_place, model);
        MIEN_SOON(visits() == QStringList({"Hopper", "Stranger 1"}));
        MIEN_CONTAINS(model->csv(), "\nHopper,2");
        QCOMPARE(stored(), 0U);

        desk.pickSetting("Keep visits", 1);
        desk.dialog<SettingsDialog>()->accept();
        MIEN_SOON(stored() == 2);
        tester.reset();
        desk.launch();
        MIEN_SOON(visits() == QStringList({"Hopper", "Hopper", "Stranger 1", "Unknown"}));
        removeHopper(desk);
        MIEN_SOON(!visits().contains("Hopper"));
    }

    void visitsFollowAMergeAndEndWhenTheCameraDoes() {
        Desk desk;
        enrolBoth(desk);
        desk.launch();
        const auto& visits = desk.child<QListView>("Visits");
        MIEN_SOON(rowsOf(visits).contains("Hopper") && rowsOf(visits).contains("Collins"));
        unplug(0);
        MIEN_SOON(rowsOf(visits).size() == 3);
        MIEN_SOON(!visits.model()->index(1, 0).data(Qt::AccessibleDescriptionRole).toString().contains("now"));
        choose(showPeople(desk), "Hopper");
        desk.child<QPushButton>("merge").click();
        desk.dialog<QInputDialog>()->accept();
        MIEN_SOON(rowsOf(visits) == QStringList({"No picture", "Collins", "Collins"}));
        desk.trigger("undo");
        MIEN_SOON(rowsOf(visits).count("Hopper") == 1 && rowsOf(visits).count("Collins") == 1);
    }

    void neitherAPausedFrameNorAStaleNameStartsAVisit() {
        Desk desk;
        enrolBoth(desk);
        desk.launch();
        const auto& visits = desk.child<QListView>("Visits");
        const auto hasLeft = [&] {
            return !visits.model()->index(0, 0).data(Qt::AccessibleDescriptionRole).toString().contains("now");
        };
        const auto afterARefresh = [&] {
            return QSignalSpy(visits.model(), &QAbstractItemModel::dataChanged).wait(60'000);
        };
        MIEN_SOON(rowsOf(visits).contains("Hopper") && rowsOf(visits).contains("Collins"));
        desk.trigger("pause");
        MIEN_SOON(hasLeft());
        desk.trigger("ageGender");
        MIEN_SOON(!desk.faces().at(0).ageGender);
        QVERIFY(afterARefresh());
        QCOMPARE(rowsOf(visits).size(), 2);

        desk.trigger("pause");
        MIEN_SOON(!hasLeft());
        choose(showPeople(desk), "Hopper");
        desk.child<QPushButton>("remove").click();
        MIEN_SOON(desk.namesOnScreen() == QStringList({"Collins", "Unknown"}));
        QVERIFY(afterARefresh());
        QVERIFY(!rowsOf(visits).contains("Hopper"));
    }

    void anExportHasTheFormatThatWasAskedForUnderAnyName() {
        Desk desk;
        enrolBoth(desk);
        desk.launch();
        for (const std::string_view start : {"{", "SQLite"}) {
            const char* action = start == "{" ? "exportJson" : "exportGallery";
            const std::filesystem::path file = desk.home / (action + std::string(".2026"));
            MIEN_SOON(desk.action(action).isEnabled());
            desk.trigger(action);
            desk.dialog<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(file));
            static_cast<QDialog*>(desk.dialog<QFileDialog>())->accept();
            MIEN_SOON(readFile(file).starts_with(start));
        }
    }

    void aDroppedFolderIsEnrolledOnlyAfterAsking() {
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2);
        writePhoto(desk.home / "photos/Grace.jpg", portrait(Who::Hopper));
        writePhoto(desk.home / "photos/Eileen.jpg", scene(sideBySide(0)));
        for (const bool agrees : {false, true}) {
            Desk::drop(*showPeople(desk).parentWidget(), {desk.home / "photos"});
            MIEN_SOON(desk.dialog<ImportDialog>());
            ImportDialog& dialog = *desk.dialog<ImportDialog>();
            MIEN_CONTAINS(allText(dialog), "Grace: 1 sample");
            MIEN_CONTAINS(allText(dialog), "Which face in Eileen.jpg is Eileen?");
            QVERIFY(!std::filesystem::exists(desk.galleryFile()));
            dialog.findChild<QListWidget*>()->setCurrentRow(0);
            agrees ? dialog.accept() : dialog.reject();
        }
        MIEN_SOON(desk.namesOnScreen() == QStringList({"Eileen", "Grace"}));
        QCOMPARE(nameAt(desk.faces(), faceOf(sideBySide(0)[0])), "Eileen");
    }

    void aSampleThatIsUnlikeTheOthersIsMarkedAndComesFirst() {
        Desk desk;
        Enrolment mixed = enrolmentOf(Who::Hopper);
        mixed.samples.push_back(sampleOf(analyzer().analyse(scene({{Who::Hopper, {300, 180}}})).at(0), "another"));
        mixed.samples.push_back(enrolmentOf(Who::Collins).samples[0]);
        Gallery(desk.galleryFile(), Access::Write).add(std::array{mixed});
        desk.launch();
        QListView& list = showPeople(desk);
        MIEN_SOON(rowsOf(list) == QStringList{"Hopper"});
        choose(list, "Hopper");
        const auto& samples = desk.child<QListWidget>("The person's samples");
        MIEN_SOON(samples.count() == 3);
        for (int row = 0; row < 3; ++row)
            QCOMPARE(samples.item(row)->data(Qt::AccessibleTextRole).toString().contains("doesn't look like"),
                     row == 0);
    }

    void thePageSaysWhenEachWasLastSeen() {
        // Without colour, or her portrait would be seen to be a print, which doesn't count.
        cv::Mat infrared;
        cv::transform(scene({{Who::Hopper, {320, 180}}}), infrared, cv::Matx33f::all(1 / 3.0F));
        plugIn(0, {.picture = [infrared](int) { return infrared; }});
        Desk desk;
        Gallery gallery(desk.galleryFile(), Access::Write);
        gallery.add(std::array{enrolmentOf(Who::Hopper), madeUp("Away", 1), madeUp("Never", 2)});
        gallery.setVisitDays(30);
        std::map<std::string, PersonId> ids;
        for (const Person& person : gallery.people.all())
            ids[person.name] = person.id;
        const QDateTime noon(QDate::currentDate().addDays(-1), QTime(12, 0));
        const auto then = static_cast<double>(noon.toSecsSinceEpoch());
        gallery.visits.store(std::array{StoredVisit{1, ids["Away"], "Away", then - 9000, then - 8000},
                                        StoredVisit{2, ids["Away"], "Away", then - 60, then}});
        desk.launch();
        desk.trigger("place-person");
        const PeoplePage& page = *desk.window->findChild<PeoplePage*>();
        MIEN_SOON(page.lastSeenText(ids["Hopper"]) == "In view now");
        MIEN_SOON(page.lastSeenText(ids["Away"]) == "Seen yesterday, 12:00");
        QCOMPARE(page.lastSeenText(ids["Never"]), "No camera visit");
    }

    void aBadGalleryIsReportedAndTheVideoStillPlays() {
        Desk desk;
        desk.home.write("gallery.db", "my notes");
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2 && allText(*desk.window).contains("is not a Mien gallery"));
        desk.clickToName(faceOf(sideBySide(0)[0]));
        MIEN_SOON(desk.dialog<EnrolDialog>());
        typeName(*desk.dialog<EnrolDialog>(), "Eileen");
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "gallery.db is not a Mien gallery");
        QVERIFY(desk.dialog<EnrolDialog>());
        QCOMPARE(readFile(desk.galleryFile()), "my notes");
    }
};

QTEST_MAIN(PeopleTest)
#include "people_test.moc"
