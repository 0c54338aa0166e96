#include "tests/support/editing.h"
#include "tests/support/fake_camera.h"

#include <QCheckBox>
#include <QSignalSpy>

using namespace mien;
using namespace mien::test;

class QuittingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { unplugAll(); }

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
            window->preview().document()->setVisible({1}, true);

        QVERIFY(!editors()[0]->close() && !editors()[0]->close());
        QCOMPARE(desk.window->findChildren<MessageDialog*>().size(), 1);
        MIEN_CONTAINS(editor.answer(Reply::Dismiss), "a.png aren't saved");

        QVERIFY(!desk.window->close());
        for (const char* part : {"a.png aren't saved", "b.png aren't saved", "neither kept nor exported"})
            MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), part);
        QTest::keyClick(desk.dialog<MessageDialog>(), Qt::Key_Return);
        MIEN_SOON(!desk.dialog<MessageDialog>());
        desk.window->interrupt();
        QVERIFY(editors()[0]->isVisible() && editors()[1]->isVisible());
        const QString question = editor.answer(Reply::Agree);
        QVERIFY(question.contains("b.png aren't saved") && !question.contains("Visits"));
        MIEN_SOON(!desk.window->isVisible() && !desk.dialog<EditorWindow>() && !desk.dialog<MessageDialog>());
    }

    void quittingAsksAboutVisitsThatCouldNotBeStored() {
        plugIn(0, {.picture = [picture = scene({{Who::Hopper, {320, 180}}})](int) { return picture.clone(); }});
        Desk desk;
        Gallery(desk.galleryFile(), Access::Write).setVisitDays(7);
        const Database file(desk.galleryFile(), Database::Mode::ReadWrite);
        file.execute("CREATE TRIGGER refusal BEFORE INSERT ON visits BEGIN SELECT RAISE(ABORT, 'refused'); END");
        desk.launch();
        MIEN_SOON(desk.dialog<MessageDialog>());
        MIEN_CONTAINS(Editing(desk).answer(), "refused");
        QVERIFY(!desk.window->close());
        MIEN_CONTAINS(Editing(desk).answer(Reply::Dismiss), "could not be stored yet: 1");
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
            return !desk.window->close() && Editing(desk).answer(Reply::Dismiss).contains("exported: 1");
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
        desk.dialog<MessageDialog>()->findChild<QCheckBox*>()->click();
        Editing(desk).answer(Reply::Agree);
        MIEN_SOON(!desk.window->isVisible());
        launch();
        QVERIFY(desk.window->close());
    }
};

QTEST_MAIN(QuittingTest)
#include "quitting_test.moc"
