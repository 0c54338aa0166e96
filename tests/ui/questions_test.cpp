// A near miss becomes a question in the window, and is never a name.
#include "tests/support/albums.h"
#include "tests/support/fake_camera.h"
#include "tests/support/window.h"
#include "ui/enrolling/question_card.h"
#include "ui/photos/photos_page.h"

#include <QPushButton>

using namespace mien;
using namespace mien::test;

namespace {

std::vector<Placed> hopperAlone() {
    return {{Who::Hopper, {320, 180}, 1}};
}

/// Ada is enrolled, and Hopper nearly matches her.
struct AdasDesk : Desk {
    AdasDesk() {
        Sample sample = enrolmentOf(Who::Collins).samples.at(0);
        sample.descriptors = lookAlikeOf(analyzer().analyse(scene(hopperAlone())).at(0).descriptors, -0.03F);
        Gallery(galleryFile(), Access::Write).add(std::array{Enrolment{"<i>Ada</i>", {sample}}});
    }

    void launchAt(const std::string& source = {}) {
        launch(source);
        window->activateWindow();
        static_cast<void>(QTest::qWaitForWindowActive(&*window));
    }

    bool asks(const char* card) { return child<QuestionCard>(card).isVisible(); }
    bool takesAnswer(const char* card) {
        return asks(card) && child<QuestionCard>(card).findChild<QAction*>("answerYes")->isEnabled();
    }
    void press(Qt::Key key) { QTest::keyClick(window->windowHandle(), key); }
    int samples() const { return Gallery(galleryFile(), Access::Read).people.all().at(0).samples; }
    std::int64_t corrections() const {
        const Gallery gallery(galleryFile(), Access::Read);
        return gallery.connection().integer("SELECT count(DISTINCT id) FROM corrections").value();
    }
    QStringList visits() { return rowsOf(child<QListView>("Visits")); }
};

} // namespace

class QuestionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        plugIn(0, {.picture = [](int) { return scene(hopperAlone()); }});
    }

    void inTheViewerYesAddsASampleAndNamesTheVisit() {
        AdasDesk desk;
        desk.launchAt();
        MIEN_SOON(desk.takesAnswer("viewQuestion"));
        MIEN_CONTAINS(allText(desk.child<QuestionCard>("viewQuestion")), "Is this <i>Ada</i>?");
        MIEN_SOON(desk.visits() == QStringList{"Stranger 1"});
        QCOMPARE(desk.namesOnScreen(), QStringList{"Unknown"});
        desk.press(Qt::Key_Y);
        QVERIFY(!desk.asks("viewQuestion"));
        MIEN_SOON(desk.namesOnScreen() == QStringList{"<i>Ada</i>"});
        MIEN_SOON(desk.visits() == QStringList{"<i>Ada</i>"});
        QCOMPARE(desk.samples(), 2);

        desk.trigger("undo");
        MIEN_SOON(desk.samples() == 1);
    }

    void noIsRememberedWithoutAPictureAndSkipStoresNothing() {
        AdasDesk desk;
        const std::string before = readFile(desk.galleryFile());
        desk.launchAt();
        MIEN_SOON(desk.takesAnswer("viewQuestion"));
        desk.press(Qt::Key_S);
        QTest::qWait(1000);
        QVERIFY(!desk.asks("viewQuestion") && readFile(desk.galleryFile()) == before);

        desk.launchAt();
        MIEN_SOON(desk.takesAnswer("viewQuestion"));
        desk.press(Qt::Key_N);
        MIEN_SOON(desk.corrections() == 1);
        QCOMPARE(desk.samples(), 1);

        desk.launchAt();
        MIEN_SOON(desk.visits() == QStringList{"Stranger 1"});
        QVERIFY(!desk.faces().at(0).suggestion && !desk.asks("viewQuestion"));
    }

    void typingAnswersNothing() {
        AdasDesk desk;
        desk.launchAt();
        MIEN_SOON(desk.takesAnswer("viewQuestion"));
        for (const Qt::Key key : {Qt::Key_T, Qt::Key_O, Qt::Key_N, Qt::Key_Y})
            desk.press(key);
        QVERIFY(desk.asks("viewQuestion"));
        MIEN_SOON(desk.takesAnswer("viewQuestion"));
        QVERIFY(desk.samples() == 1 && desk.corrections() == 0);
    }

    void anAnswerInTheViewerEndsTheVisitsQuestion() {
        AdasDesk desk;
        desk.launchAt();
        const auto& card = desk.child<QuestionCard>("visitQuestion");
        MIEN_SOON(desk.takesAnswer("viewQuestion") && !card.isHidden());
        desk.press(Qt::Key_N);
        MIEN_SOON(card.isHidden());
    }

    void nothingIsAskedWhileFacesAreHiddenOrOfSomeoneRemoved() {
        AdasDesk desk;
        desk.launchAt();
        MIEN_SOON(desk.takesAnswer("viewQuestion"));
        desk.trigger("blur");
        MIEN_SOON(!desk.asks("viewQuestion"));
        desk.trigger("blur");
        MIEN_SOON(desk.takesAnswer("viewQuestion"));
        Gallery gallery(desk.galleryFile(), Access::Amend);
        gallery.remove(gallery.people.all().at(0).id);
        MIEN_SOON(!desk.asks("viewQuestion"));
    }

    void aVisitIsAskedAbout() {
        AdasDesk desk;
        desk.launchAt();
        desk.trigger("place-visits");
        MIEN_SOON(desk.takesAnswer("visitQuestion") && desk.visits() == QStringList{"Stranger 1"});
        desk.press(Qt::Key_Y);
        MIEN_SOON(desk.visits() == QStringList{"<i>Ada</i>"});
        QCOMPARE(desk.samples(), 2);
        QVERIFY(!desk.asks("visitQuestion"));
    }

    void aGroupOfPhotosIsAskedAbout() {
        AdasDesk desk;
        desk.launchAt(writeAlbum(desk.home / "photos"));
        const auto groups = [&] { return rowsOf(desk.child<QListView>("Groups")); };
        MIEN_SOON(desk.takesAnswer("groupQuestion") && groups() == QStringList({"Unnamed", "Unnamed"}));
        MIEN_CONTAINS(allText(desk.child<QuestionCard>("groupQuestion")), "3 faces");
        desk.press(Qt::Key_N);
        MIEN_SOON(desk.corrections() > 0 && desk.action("undo").isEnabled());
        QVERIFY(!desk.asks("groupQuestion"));

        desk.trigger("undo");
        MIEN_SOON(desk.corrections() == 0 && desk.takesAnswer("groupQuestion"));
        desk.press(Qt::Key_Y);
        MIEN_SOON(groups() == QStringList({"Unnamed", "<i>Ada</i>"}) && desk.samples() > 1);
        QVERIFY(!desk.asks("groupQuestion"));
    }

    void aNameInAnotherCaseIsAskedAbout() {
        for (const auto& [answer, people] : {std::pair("samePerson", 1U), {"otherPerson", 2U}}) {
            Desk desk;
            Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins)});
            desk.launch();
            MIEN_SOON(desk.namesOnScreen() == QStringList{"Unknown"});
            desk.clickToName(faceOf(hopperAlone()[0]));
            MIEN_SOON(desk.dialog<EnrolDialog>());
            typeName(*desk.dialog<EnrolDialog>(), "cOLLINS ");
            MIEN_SOON(desk.dialog<MessageDialog>());
            desk.child<QPushButton>(answer).click();
            MIEN_SOON(!desk.dialog<EnrolDialog>());
            QCOMPARE(Gallery(desk.galleryFile(), Access::Read).people.all().size(), people);
        }
    }
};

QTEST_MAIN(QuestionsTest)
#include "questions_test.moc"
