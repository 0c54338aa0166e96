#include "tests/support/window.h"
#include "ui/common/placement.h"
#include "ui/editor/editor_window.h"

#include <QInputDialog>
#include <QListWidget>
#include <QPushButton>
#include <QToolButton>

using namespace mien;
using namespace mien::test;

class ViewerTest : public QObject {
    Q_OBJECT

    static void openPair(Desk& desk) {
        desk.launch(writePhoto(desk.home / "pair.png", scene(sideBySide(0))));
        QVERIFY(
            QTest::qWaitFor([&] { return desk.child<QListView>("Faces in view").model()->rowCount() == 2; }, 60'000));
        desk.view().repaint();
    }

private Q_SLOTS:
    void theFirstScreenSaysWhatToDoAndEnrolWorksOnTheDemo() {
        Desk desk;
        desk.launch();
        MIEN_SOON(desk.faces().size() == 2 && desk.child<QWidget>("welcome").isVisible());
        MIEN_CONTAINS(allText(*desk.window), "Click a face");
        desk.trigger("guided");
        MIEN_SOON(desk.dialog<EnrolDialog>());
        QVERIFY(!allText(*desk.dialog<EnrolDialog>()).contains("numbers"));
        typeName(*desk.dialog<EnrolDialog>(), "Somebody");
        MIEN_SOON(desk.namesOnScreen() == QStringList({"Somebody", "Unknown"}));
        MIEN_SOON(!desk.child<QWidget>("welcome").isVisible());
    }

    void theDemosEstimatesAreSensible() {
        Desk desk;
        desk.launch("demo");
        MIEN_SOON(desk.frame() && desk.frame()->result.index > 30);
        std::vector<Face> faces = desk.faces();
        std::ranges::sort(faces, {}, [](const Face& face) { return face.detection.box.x; });
        QVERIFY(faces.at(0).ageGender->female > 0.5F && faces.at(0).ageGender->years < 50);
        QVERIFY(faces.at(1).ageGender->female < 0.3F && faces.at(1).ageGender->years > 50);
    }

    void thePictureAndThePanelShareOneSelection() {
        Desk desk;
        openPair(desk);
        auto& list = desk.child<QListView>("Faces in view");
        const auto selectedRow = [&] { return list.selectionModel()->selectedIndexes().value(0).row(); };
        desk.click(centreOf(desk.faces()[1].detection.box));
        QCOMPARE(selectedRow(), 1);
        QVERIFY(!desk.dialog<QDialog>());
        const QImage before = desk.view().grab().toImage();
        QTest::keyClick(&list, Qt::Key_Up);
        QCOMPARE(desk.window->choice().among(desk.faces()), 0U);
        QVERIFY(desk.view().grab().toImage() != before);
        QTest::keyClick(&desk.view(), Qt::Key_Down);
        QCOMPARE(selectedRow(), 1);
        desk.click({2, 2});
        QCOMPARE(selectedRow(), -1);
    }

    void aSelectionDoesNotPassToAnotherWhenItsFaceLeaves() {
        Desk desk;
        const auto leaving = [](int frame) { return frame < 15 ? sideBySide(0) : std::vector{sideBySide(0)[1]}; };
        desk.launch(writeVideo(desk.home / "clip.mp4", leaving, 30));
        Feed& feed = desk.window->feed();
        MIEN_SOON(feed.hasEnded());
        feed.seek(0);
        auto& list = desk.child<QListView>("Faces in view");
        MIEN_SOON(list.model()->rowCount() == 2);
        desk.click(faceOf(sideBySide(0)[0]));
        const std::optional<int> chosen = desk.window->choice().key();
        feed.setPaused(false);
        MIEN_SOON(list.model()->rowCount() == 1);
        QVERIFY(chosen && desk.window->choice().key() == chosen && !list.selectionModel()->hasSelection());
    }

    void aZoomedPictureIsPannedAndStillClicked() {
        Desk desk;
        openPair(desk);
        desk.window->showNormal();
        desk.window->resize(1200, 600);
        QCoreApplication::processEvents();
        const QRectF fitted = desk.view().pictureRect();
        const cv::Point2f second = centreOf(desk.faces()[1].detection.box);
        desk.click(second);
        for (int press = 0; press < 3; ++press)
            desk.trigger("zoomIn");
        MIEN_AT_MOST(std::abs(desk.view().pictureRect().width() / fitted.width() - 1.5 * 1.5 * 1.5), 0.02);
        const QPoint middle = desk.view().rect().center();
        MIEN_AT_MOST((desk.inView(second) - middle).manhattanLength(), 4);

        QTest::mousePress(&desk.view(), Qt::LeftButton, {}, middle);
        QTest::mouseMove(&desk.view(), middle + QPoint(40, 20));
        QTest::mouseRelease(&desk.view(), Qt::LeftButton, {}, middle + QPoint(40, 20));
        MIEN_AT_MOST((desk.inView(second) - middle - QPoint(40, 20)).manhattanLength(), 4);
        desk.click(second);
        MIEN_SOON(desk.dialog<EnrolDialog>());
        desk.trigger("fit");
        QCOMPARE(desk.view().pictureRect(), fitted);
    }

    void thePictureRunsAheadOfALaggingAnalysisUnlessFacesAreHidden() {
        for (const bool hides : {false, true}) {
            ViewSettings settings;
            settings.setHidesFaces(hides);
            Presenter presenter(settings);
            const ResultSink analysed = presenter.restart();
            const auto captured = presenter.captureSink();
            std::vector<Frame> frames(70);
            const cv::Mat pixels = scene(crossing(0));
            for (int i = 0; i < 70; ++i)
                frames[i] = {pixels, i / 30.0, Clock::time_point(std::chrono::seconds(i))};
            const auto shown = [&] {
                QCoreApplication::processEvents();
                return std::ranges::find(frames, presenter.frame()->captured, &Frame::captured) - frames.begin();
            };
            const auto analyse = [&](int i) { analysed({frames[i], settings.analysis(), i, {}, {}, {}}); };
            analyse(0);
            captured(frames[1]);
            captured(frames[2]);
            QCOMPARE(shown(), 0);
            for (int i = 3; i < 10; ++i)
                captured(frames[i]);
            QCOMPARE(shown(), hides ? 0 : 9);
            analyse(2);
            QCOMPARE(shown(), hides ? 2 : 9);
            QCOMPARE(presenter.frame()->result.index, 2);
            analyse(9);

            // It waits for results again only once thirty in a row have kept up. Here one is late.
            for (int i = 10; i < 70; ++i) {
                captured(frames[i]);
                QCOMPARE(shown(), hides || i > 59 ? i - 1 : i);
                if (i == 29 && !hides) {
                    captured(frames[++i]);
                    analyse(i - 2);
                }
                analyse(i);
            }
        }
    }

    void aDialogOpensClearOfTheFace() {
        QWidget window;
        const QRect room = window.screen()->availableGeometry();
        cv::RNG random(3);
        for (int round = 0; round < 40; ++round) {
            QDialog dialog(&window);
            dialog.setFixedSize(room.size() / 3);
            const QRect face(random.uniform(0, room.width() - 150), random.uniform(0, room.height() - 150), 150, 150);
            openClearOf(dialog, face);
            QVERIFY(room.contains(QRect(dialog.pos(), dialog.size())) && !dialog.frameGeometry().intersects(face));
        }
    }

    void theLongestNameKeepsEveryDialogOnASmallScreen() {
        Desk desk;
        Enrolment person = enrolmentOf(Who::Hopper);
        person.name = std::string(200, 'W');
        Gallery(desk.galleryFile(), Access::Write).add(std::array{person, enrolmentOf(Who::Collins)});
        openPair(desk);
        MIEN_SOON(desk.faces().at(0).identity);
        const auto fits = [&](QDialog* dialog) {
            QCoreApplication::processEvents();
            return QRect(0, 0, 1024, 560).contains(dialog->rect());
        };
        desk.clickToName(faceOf(sideBySide(0)[1]));
        MIEN_SOON(desk.dialog<MessageDialog>());
        QVERIFY(fits(desk.dialog<MessageDialog>()));
        desk.child<QPushButton>("addSample").click();
        MIEN_SOON(desk.dialog<EnrolDialog>());
        desk.dialog<EnrolDialog>()->findChild<QLineEdit*>()->setText("Another");
        MIEN_CONTAINS(allText(*desk.dialog<EnrolDialog>()), "WWWWW");
        QVERIFY(fits(desk.dialog<EnrolDialog>()));
        desk.dialog<EnrolDialog>()->reject();

        desk.trigger("place-person");
        for (const QString& name : {toQString(person.name), QString("Collins")}) {
            choose(desk.child<QListView>("Enrolled people"), name);
            for (const char* button : {"rename", "merge"}) {
                desk.child<QPushButton>(button).click();
                QVERIFY2(fits(desk.dialog<QInputDialog>()), button);
                desk.dialog<QInputDialog>()->reject();
            }
            QVERIFY(desk.window->minimumSizeHint().width() <= 1024);
        }
    }

    void theToolsStayPutWhateverTheSourceIsCalled() {
        Desk desk;
        openPair(desk);
        const QWidget& tool = *desk.child<QToolBar>("tools").widgetForAction(&desk.action("blur"));
        const QPoint before = tool.pos();
        desk.window->feed().open(writePhoto(desk.home / (std::string(90, 'w') + ".png"), portrait(Who::Hopper)));
        MIEN_SOON(desk.faces().size() == 1);
        QCOMPARE(tool.pos(), before);
    }

    void settingsTakeEffectAndAreRemembered() {
        Desk desk;
        openPair(desk);
        const auto isDark = [] { return QApplication::palette().color(QPalette::Window).lightness() < 128; };
        desk.pickSetting("Appearance", 2);
        QVERIFY(isDark());
        desk.pickSetting("Matching", 0);
        desk.pickSetting("Hide faces with", 2);
        desk.dialog<SettingsDialog>()->reject();
        openPair(desk);
        QVERIFY(isDark() && desk.frame()->result.settings.strictness == Strictness::Strict);
        QVERIFY(desk.frame()->style.visibility.style.fill == CoverStyle::Fill::Solid);
        desk.pickSetting("Appearance", 1);
        QVERIFY(!isDark());

        desk.child<QLineEdit>("Program").setText("no-such-program");
        desk.dialog<SettingsDialog>()->reject();
        MIEN_CONTAINS(allText(*desk.dialog<SettingsDialog>()), "no-such-program");
        desk.dialog<SettingsDialog>()->reject();
        QVERIFY(!desk.dialog<SettingsDialog>() && Preferences::load().hook.isEmpty());
    }

    void theEditorsPlaceStartsOneAndLeadsBackToIt() {
        Desk desk;
        openPair(desk);
        desk.trigger("place-blur");
        const auto buttonSaying = [&](const QString& text) {
            const QList<QPushButton*> all = desk.window->centralWidget()->findChildren<QPushButton*>();
            const auto found = std::ranges::find_if(
                all, [&](const QPushButton* one) { return one->isVisible() && one->text().startsWith(text); });
            return found == all.end() ? nullptr : *found;
        };
        MIEN_SOON(buttonSaying("Hide Faces in pair.png"));
        buttonSaying("Hide Faces in pair.png")->click();
        MIEN_SOON(desk.dialog<EditorWindow>() && buttonSaying("Back to pair.png"));
        desk.dialog<EditorWindow>()->close();
        MIEN_SOON(!buttonSaying("Back to"));
    }

    void noKeyDoesTwoThings() {
        Desk desk;
        desk.launch("demo");
        QHash<QKeySequence, const QAction*> owners;
        for (const QAction* action : desk.window->actions())
            for (const QKeySequence& key : action->shortcuts())
                QVERIFY2(std::exchange(owners[key], action) == nullptr || action->shortcuts().count(key) > 1,
                         qPrintable(key.toString()));
        QVERIFY(owners.size() > 40);
    }
};

QTEST_MAIN(ViewerTest)
#include "viewer_test.moc"
