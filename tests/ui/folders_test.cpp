#include "tests/support/albums.h"
#include "tests/support/fake_camera.h"
#include "tests/support/window.h"
#include "ui/photos/photos_page.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QDateEdit>
#include <QFileDialog>
#include <QProgressDialog>
#include <QPushButton>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

struct PhotoDesk : Desk {
    PhotosPage& page() { return *window->findChild<PhotosPage*>(); }
    QListView& groups() { return child<QListView>("Groups"); }
    QListView& tiles() { return child<QListView>("Faces and photos"); }

    PhotoCanvas& canvas() { return child<PhotoCanvas>("The photo"); }

    QStringList labels() {
        QStringList all;
        for (const PhotoCanvas::Box& box : canvas().boxes())
            all << box.label;
        return all;
    }

    /// Empty until all is done.
    QString listed() {
        QStringList rows;
        for (int row = 0; row < groups().model()->rowCount(); ++row)
            rows << rowsOf(groups())[row] + ' ' +
                        groups().model()->index(row, 0).data(RowDelegate::subtitleRole).toString().section(' ', 0, 0);
        return page().album().status().isScanning || page().album().status().isGrouping ? QString() : rows.join(", ");
    }

    static void select(QListView& list, int row,
                       QItemSelectionModel::SelectionFlag how = QItemSelectionModel::ClearAndSelect) {
        list.selectionModel()->setCurrentIndex(list.model()->index(row, 0), how);
    }

    void name(const QString& text) {
        trigger("nameGroup");
        QTest::keyClicks(&child<QLineEdit>("Name of the group"), text);
        QTest::keyClick(&child<QLineEdit>("Name of the group"), Qt::Key_Return);
    }

    void agree() { dialog<MessageDialog>()->answers().first()->click(); }

    fs::path folder = writeAlbum(home / "photos");
};

} // namespace

class FoldersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        plugIn(0, {.picture = [](int) { return scene(sideBySide(0)); }});
    }

    void fromAFolderToANamedGroupToLiveVideo() {
        PhotoDesk desk;
        desk.launch();
        const QAbstractItemModelTester groups(desk.groups().model());
        const QAbstractItemModelTester tiles(desk.tiles().model());
        MIEN_SOON(desk.faces().size() == 2);
        Desk::drop(*desk.window, {desk.folder});
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        QVERIFY(desk.page().isVisible() && !fs::exists(desk.galleryFile()));
        PhotoDesk::select(desk.groups(), 1);
        desk.name("<b>Grace</b>");
        MIEN_SOON(desk.listed() == "Unnamed 4, <b>Grace</b> 3");
        QCOMPARE(desk.groups().currentIndex().row(), 1);
        QCOMPARE(Gallery(desk.galleryFile(), Access::Read).people.all().at(0).samples, 3);

        desk.trigger("place-camera");
        MIEN_SOON(desk.namesOnScreen() == QStringList({"<b>Grace</b>", "Unknown"}));
        QCOMPARE(nameAt(desk.faces(), faceOf(sideBySide(0)[1])), "<b>Grace</b>");
        desk.trigger("undo");
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        QVERIFY(Gallery(desk.galleryFile(), Access::Read).people.all().empty());
        QVERIFY(rememberedFolders(desk.galleryFile()).empty());
    }

    void correctionsHoldAndCanBeUndone() {
        PhotoDesk desk;
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        QCOMPARE(streamingMode(0).format, 0U);
        PhotoDesk::select(desk.groups(), 1);
        PhotoDesk::select(desk.tiles(), 0);
        desk.trigger("takeOut");
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 2, Unnamed 1");
        PhotoDesk::select(desk.groups(), 0);
        PhotoDesk::select(desk.groups(), 2, QItemSelectionModel::Select);
        desk.trigger("mergeGroups");
        MIEN_SOON(desk.listed() == "Unnamed 5, Unnamed 2");
        PhotoDesk::select(desk.groups(), 1);
        desk.trigger("ignoreGroup");
        MIEN_SOON(desk.listed() == "Unnamed 5, Ignored 2");
        desk.trigger("scan");
        MIEN_SOON(desk.listed() == "Unnamed 5, Ignored 2");

        QVERIFY(!desk.window->close());
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "corrections of its groups will be lost");
        desk.dialog<MessageDialog>()->reject();
        for (const QString before :
             {"Unnamed 5, Unnamed 2", "Unnamed 4, Unnamed 2, Unnamed 1", "Unnamed 4, Unnamed 3"}) {
            desk.trigger("undo");
            MIEN_SOON(desk.listed() == before);
        }
    }

    void aWrongNameIsCorrectedWithoutRenamingAnyone() {
        PhotoDesk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Hopper 3");
        PhotoDesk::select(desk.groups(), 1);
        desk.name("Twin");
        for (QAbstractButton* button : desk.dialog<MessageDialog>()->answers())
            if (button->text() == "Name &Someone Else")
                button->click();
        MIEN_SOON(desk.listed() == "Unnamed 4, Twin 3");
        QCOMPARE(Gallery(desk.galleryFile(), Access::Read).people.all().size(), 2U);
    }

    void whatIsDoneToPartOfASearchLeavesTheRestOfItsGroup() {
        PhotoDesk desk;
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        Desk::drop(*desk.window, {writePhoto(desk.home / "who.png", portrait(Who::Hopper))});
        MIEN_SOON(desk.listed().startsWith("Like your photo 3"));
        PhotoDesk::select(desk.tiles(), 0);
        desk.trigger("ignoreGroup");
        MIEN_SOON(desk.listed() == "Like your photo 2, Unnamed 4, Unnamed 2, Ignored 1");
    }

    void namingOneFaceLeavesTheRestOfItsGroupUntouched() {
        PhotoDesk desk;
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        PhotoDesk::select(desk.tiles(), 1);
        desk.name("Twin");
        MIEN_SOON(desk.listed().endsWith("Twin 1"));
        desk.trigger("scan");
        MIEN_SOON(desk.listed() == "Unnamed 3, Unnamed 3, Twin 1");
        QCOMPARE(Gallery(desk.galleryFile(), Access::Read).people.all().at(0).samples, 1);
        desk.trigger("undo");
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
    }

    void eachCommandAppliesToTheSelectedFaceOfSomeoneEnrolled() {
        PhotoDesk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins)});
        desk.launch(desk.folder);
        for (const auto& [command, row] :
             {std::pair("ignoreGroup", "Ignored 1"), {"notAFace", "Not faces 1"}, {"", "Twin 1"}}) {
            MIEN_SOON(desk.listed() == "Collins 4, Unnamed 3");
            PhotoDesk::select(desk.groups(), 0);
            PhotoDesk::select(desk.tiles(), 3);
            *command ? desk.trigger(command) : desk.name("Twin");
            const QString last = row;
            MIEN_SOON(desk.listed().endsWith(last));
            MIEN_CONTAINS(desk.listed(), "Collins 3");
            MIEN_CONTAINS(desk.listed(), "Unnamed 3");
            desk.trigger("undo");
        }
    }

    void facesAreDraggedOntoAGroup() {
        PhotoDesk desk;
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        PhotoDesk::select(desk.groups(), 1);
        PhotoDesk::select(desk.tiles(), 0);
        const std::unique_ptr<QMimeData> data(desk.tiles().model()->mimeData({desk.tiles().currentIndex()}));
        const QPoint target = desk.groups().visualRect(desk.groups().model()->index(0, 0)).center();
        QT_IGNORE_DEPRECATIONS(QDragEnterEvent enter(target, Qt::CopyAction, data.get(), Qt::LeftButton, {});)
        QDropEvent release(target, Qt::CopyAction, data.get(), Qt::LeftButton, {});
        QCoreApplication::sendEvent(desk.groups().viewport(), &enter);
        QCoreApplication::sendEvent(desk.groups().viewport(), &release);
        MIEN_SOON(desk.listed() == "Unnamed 5, Unnamed 2");
    }

    void aSplitPersonIsMergedByOneKeyAndANoIsRemembered() {
        PhotoDesk desk;
        {
            PhotoIndex index(desk.folder, indexFileOf(desk.folder, desk.galleryFile()));
            index.remember();
            scanFolder(index, analyzer());
            Album album(index.photos());
            cluster(album);
            const std::optional<std::int64_t> collins = album.faces[0].cluster;
            for (int moved = 0; AlbumFace & face : album.faces)
                if (face.cluster == collins && ++moved <= 2)
                    face.cluster = 100;
            index.storeClusters(album);
        }
        desk.launch(desk.folder);
        auto& card = desk.child<QWidget>("groupQuestion");
        const auto answer = [&](const char* name) {
            auto* action = card.findChild<QAction*>(name);
            MIEN_SOON(card.isVisible() && action->isEnabled());
            MIEN_CONTAINS(allText(card), "Is this one person?");
            action->trigger();
        };
        MIEN_SOON(desk.listed() == "Unnamed 3, Unnamed 2, Unnamed 2");
        answer("answerYes");
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        desk.trigger("undo");
        answer("answerNo");
        MIEN_SOON(desk.page().album().index()->differentFaces().size() == 1);
        desk.launch(desk.folder);
        MIEN_SOON(!desk.page().album().nearPairs().empty());
        QVERIFY(!desk.child<QWidget>("groupQuestion").isVisible());
    }

    void anOpenPhotoShowsCorrectionsAndTakesMore() {
        PhotoDesk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Collins 4, Hopper 3");
        desk.child<QAction>("showPhotos").trigger();
        PhotoDesk::select(desk.tiles(), 3);
        desk.trigger("openPhoto");
        QCOMPARE(desk.labels(), QStringList({"Collins", "Hopper"}));
        QTest::keyClick(&desk.canvas(), Qt::Key_Down);
        desk.trigger("takeOut");
        MIEN_SOON(desk.labels() == QStringList({"Collins", "Unnamed"}));

        MIEN_SOON(desk.canvas().fractionsToView().m11() > 0);
        const QRect box = desk.canvas().fractionsToView().mapRect(QRectF(0.88, 0.05, 0.1, 0.2)).toRect();
        QTest::mousePress(&desk.canvas(), Qt::LeftButton, {}, box.topLeft());
        QTest::mouseMove(&desk.canvas(), box.bottomRight());
        QTest::mouseRelease(&desk.canvas(), Qt::LeftButton, {}, box.bottomRight());
        MIEN_SOON(desk.labels().size() == 3);
        desk.name("Hopper");
        MIEN_SOON(desk.labels() == QStringList({"Collins", "Unnamed", "Hopper"}));
        QCOMPARE(Gallery(desk.galleryFile(), Access::Read).people.named("Hopper").samples, 1);

        desk.trigger("writeTags");
        desk.agree();
        MIEN_SOON(fs::exists(desk.folder / "CollinsHopper4.jpg.xmp") && !desk.dialog<QProgressDialog>());
        const std::vector<FaceRegion> regions = readPhotoNotes(desk.folder / "CollinsHopper4.jpg").regions;
        QCOMPARE(regions.size(), 2U);
        QVERIFY(regions[0].tag.name == "Hopper" && regions[0].box.x > 0.85);

        desk.trigger("place-person");
        choose(desk.child<QListView>("Enrolled people"), "Hopper");
        desk.child<QPushButton>("remove").click();
        MIEN_SOON(desk.dialog<MessageDialog>());
        desk.agree();
        MIEN_SOON(readFile(desk.folder / "CollinsHopper4.jpg.xmp").find("Hopper") == std::string::npos);
    }

    void peopleAreFoundTogetherByDateAndInVideos() {
        PhotoDesk desk;
        writeVideo(
            desk.folder / "clip.mp4",
            [](int frame) { return frame < 30 ? std::vector<Placed>() : std::vector{sideBySide(0)[0]}; }, 60);
        QVERIFY(runTool("exiftool", {"-q", "-overwrite_original", "-DateTimeOriginal=2001:02:03 04:05:06",
                                     desk.folder / "Collins1.jpg"}));
        desk.launch(desk.folder);
        MIEN_SOON(desk.page().album().status().done > 0);
        desk.trigger("scan"); // which must not stop it
        MIEN_SOON(desk.listed() == "Unnamed 5, Unnamed 3, In videos 1");
        QVERIFY(!desk.page().album().status().wasStopped);
        PhotoDesk::select(desk.groups(), 1, QItemSelectionModel::Select);
        desk.child<QAction>("together").trigger();
        QCOMPARE(rowsOf(desk.tiles()), QStringList("CollinsHopper4.jpg"));

        desk.child<QCheckBox>("byDate").click();
        desk.child<QDateEdit>("Last day").setDate({2001, 2, 3});
        QCOMPARE(desk.listed(), "Unnamed 1");
        desk.child<QCheckBox>("byDate").click();
        PhotoDesk::select(desk.groups(), 2);
        PhotoDesk::select(desk.tiles(), 0);
        desk.trigger("openPhoto");
        MIEN_SOON(desk.faces().size() == 1 && desk.window->feed().isPaused());
        MIEN_AT_MOST(std::abs(desk.frame()->result.frame.seconds - 1), 0.1);

        desk.trigger("place-photos");
        desk.trigger("leaveOut");
        Q_EMIT desk.dialog<QFileDialog>()->fileSelected(toQString(desk.folder / "later"));
        MIEN_SOON(desk.listed() == "Unnamed 5, Seen once 1, In videos 1");
    }

    void aFaceThatIsTakenOutIsNoLongerASample() {
        PhotoDesk desk;
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        PhotoDesk::select(desk.groups(), 1);
        desk.name("Grace");
        MIEN_SOON(desk.listed() == "Unnamed 4, Grace 3");
        PhotoDesk::select(desk.tiles(), 0);
        desk.trigger("takeOut");
        MIEN_SOON(desk.listed() == "Unnamed 4, Grace 2, Unnamed 1");
        MIEN_SOON(Gallery(desk.galleryFile(), Access::Read).people.all().at(0).samples == 2);
        desk.trigger("undo");
        MIEN_SOON(desk.listed() == "Unnamed 4, Grace 3");
        QCOMPARE(Gallery(desk.galleryFile(), Access::Read).people.all().at(0).samples, 3);
    }

    void fromRememberingThroughARemovalToForgetting() {
        PhotoDesk desk;
        Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Hopper 3");
        PhotoDesk::select(desk.groups(), 0);
        desk.trigger("ignoreGroup");
        desk.trigger("remember");
        desk.agree();
        MIEN_SOON(desk.page().album().rememberedAsOpen());

        writeShot(desk.folder, {Who::Collins}, 5);
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Hopper 3, Ignored 5");
        QCOMPARE(desk.page().album().status().report.analysed, 1U);
        desk.trigger("place-person");
        choose(desk.child<QListView>("Enrolled people"), "Hopper");
        desk.child<QPushButton>("remove").click();
        MIEN_SOON(desk.listed() == "Ignored 5" && desk.action("undo").isEnabled());
        desk.trigger("undo");
        MIEN_SOON(desk.listed() == "Hopper 3, Ignored 5");

        desk.trigger("remember");
        desk.agree();
        MIEN_SOON(!desk.page().album().rememberedAsOpen());
        QVERIFY(!fs::exists(indexFileOf(desk.folder, desk.galleryFile()).parent_path()));
    }

    void aRemovalByAnotherProgramReachesAFolderThatIsOnlyInMemory() {
        PhotoDesk desk;
        Gallery other(desk.galleryFile(), Access::Write);
        other.add(std::array{enrolmentOf(Who::Hopper)});
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Hopper 3");
        other.remove(other.people.named("Hopper").id);
        MIEN_SOON(desk.listed() == "Unnamed 4");
    }

    void theWindowFinishesARemovalAndKeepsASubfoldersCorrections() {
        PhotoDesk desk;
        Gallery other(desk.galleryFile(), Access::Write);
        other.add(std::array{enrolmentOf(Who::Collins)});
        PhotoIndex index(desk.folder, indexFileOf(desk.folder, desk.galleryFile()));
        index.remember();
        scanFolder(index, analyzer());
        other.beginErasure(other.people.named("Collins").id);
        desk.launch(desk.folder / "later");
        MIEN_SOON(desk.listed() == "Unnamed 2" && other.erasures.unfinished().empty());
        PhotoDesk::select(desk.groups(), 0);
        desk.trigger("ignoreGroup");
        MIEN_SOON(desk.listed() == "Ignored 2");
        QVERIFY(desk.window->close());
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Ignored 3");
    }

    void aDroppedPhotoFindsPhotosToStepThroughAndCopy() {
        PhotoDesk desk;
        desk.home.write("photos/torn.jpg", "torn");
        desk.launch(desk.folder);
        MIEN_SOON(desk.listed() == "Unnamed 4, Unnamed 3");
        desk.child<QPushButton>("scanProblems").click();
        MIEN_CONTAINS(desk.dialog<MessageDialog>()->text(), "torn.jpg");
        desk.dialog<MessageDialog>()->reject();

        Desk::drop(desk.page(), {writePhoto(desk.home / "who.png", portrait(Who::Hopper))});
        MIEN_SOON(desk.listed() == "Like your photo 3, Unnamed 4, Unnamed 3");
        desk.child<QAction>("showPhotos").trigger();
        QCOMPARE(rowsOf(desk.tiles()), QStringList({"Hopper1.jpg", "Hopper2.jpg", "CollinsHopper4.jpg"}));
        PhotoDesk::select(desk.tiles(), 1);
        desk.trigger("openPhoto");
        QVERIFY(desk.canvas().isVisible());
        QCOMPARE(desk.canvas().boxes().size(), 1U);
        QTest::keyClick(&desk.canvas(), Qt::Key_Right);
        QCOMPARE(desk.canvas().boxes().size(), 2U);
        QVERIFY(!desk.child<QAction>("nextPhoto").isEnabled() && desk.child<QAction>("previousPhoto").isEnabled());
        desk.trigger("viewPhoto");
        MIEN_SOON(desk.view().isVisible() && desk.faces().size() == 2);

        desk.trigger("place-photos");
        desk.child<QAction>("backToGroup").trigger();
        fs::create_directory(desk.home / "copies");
        desk.trigger("copyPhotos");
        Q_EMIT desk.dialog<QFileDialog>()->fileSelected(toQString(desk.home / "copies"));
        MIEN_SOON(std::distance(fs::directory_iterator(desk.home / "copies"), {}) == 3);
    }
};

QTEST_MAIN(FoldersTest)
#include "folders_test.moc"
