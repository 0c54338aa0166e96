// What the user has decided about a folder's faces, wherever the photos go.
#include "tests/support/indexes.h"
#include "vision/library/shared_decisions.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

constexpr Mark ignored{Mark::Kind::Ignored};

/// A remembered folder in which Hopper's three faces are ignored.
struct Corrected : Home {
    Corrected() {
        index.remember();
        scan(index);
        const auto album = albumIn(index);
        PhotoIndex::Marks marks;
        for (const std::vector<FaceGroup> groups = groupsIn(album); const std::size_t face : groups.at(1).faces)
            marks.emplace_back(album->faces[face].id, ignored);
        index.mark(marks);
    }

    /// As a new run finds them.
    std::size_t countIgnoredIn(const fs::path& other) const {
        followRenaming(other, gallery);
        PhotoIndex opened(other, indexFileOf(other, gallery));
        scan(opened);
        const std::vector<FaceGroup> groups = groupsIn(albumIn(opened));
        const auto found = std::ranges::find_if(groups, &FaceGroup::isIgnored);
        return found == groups.end() ? 0 : found->faces.size();
    }

    PhotoIndex index = open();
};

} // namespace

class DecisionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDiskThatWasAwayKeepsItsFacesAndCorrections() {
        for (const bool leavesMountPoint : {false, true}) {
            Corrected home;
            fs::rename(home.folder / "later", home.scratch / "unplugged");
            if (leavesMountPoint)
                fs::create_directory(home.folder / "later");
            QCOMPARE(home.countIgnoredIn(home.folder), 1U);
            fs::rename(home.scratch / "unplugged", home.folder / "later");
            QCOMPARE(home.scan(home.index).analysed, 0U);
            QCOMPARE(home.countIgnoredIn(home.folder), 3U);
        }
    }

    void aPhotoThatIsTaggedAndMovedStaysTheSamePhoto() {
        Corrected home;
        const std::string comment("\xFF\xFE\x00\x08tagged", 10);
        for (const char* name : {"Hopper1.jpg", "Hopper2.jpg"}) {
            std::ofstream(home.folder / name, std::ios::binary)
                << readFile(home.folder / "later" / name).insert(2, comment);
            fs::remove(home.folder / "later" / name);
        }
        QCOMPARE(home.scan(home.index).analysed, 0U);
        QCOMPARE(home.index.photos(true).size(), 6U);
        QCOMPARE(home.countIgnoredIn(home.folder), 3U);
        // Another index of the same files learns of the corrections by their new bytes.
        fs::create_directory(home.folder / "tagged");
        fs::copy(home.folder / "Hopper1.jpg", home.folder / "tagged");
        QCOMPARE(home.countIgnoredIn(home.folder / "tagged"), 1U);

        writePhoto(home.folder / "Hopper2.jpg", scene({{Who::Collins, {200, 180}}}));
        QCOMPARE(home.scan(home.index).analysed, 1U);
    }

    void aPhotoThatIsGoneLeavesItsCorrectionButNoFace() {
        Corrected home;
        fs::rename(home.folder / "CollinsHopper4.jpg", home.scratch / "lent.jpg");
        fs::rename(home.folder / "later", home.scratch / "unplugged");
        home.scan(home.index);
        QCOMPARE(home.index.photos(true).size(), 5U);
        Database(home.file, Database::Mode::ReadWrite).execute("UPDATE files SET away_since = away_since - 91 * 86400");
        home.scan(home.index);
        QCOMPARE(home.index.photos(true).size(), 3U);

        fs::rename(home.scratch / "lent.jpg", home.folder / "back.jpg");
        fs::rename(home.scratch / "unplugged", home.folder / "elsewhere");
        QCOMPARE(home.countIgnoredIn(home.folder), 3U);
    }

    void theyHoldInFoldersBelowAboveAndBeside() {
        const Corrected home;
        QCOMPARE(home.countIgnoredIn(home.folder / "later"), 2U);
        QCOMPARE(home.countIgnoredIn(home.scratch.path()), 3U);
        fs::copy(home.folder / "later", home.scratch / "copy");
        QCOMPARE(home.countIgnoredIn(home.scratch / "copy"), 2U);
        QCOMPARE(rememberedFolders(home.gallery).size(), 1U);
    }

    void aFaceThatOnlyFollowsItsGroupDoesSoElsewhereToo() {
        Corrected home;
        const auto album = albumIn(home.index);
        for (std::size_t face = 0; face < album->faces.size(); ++face)
            if (album->fileOf(face).parent_path().filename() == "later")
                home.index.mark({{album->faces[face].id, {}}});
        QCOMPARE(home.countIgnoredIn(home.folder / "later"), 2U);
    }

    void aRenamedFolderStaysRememberedButACopyDoesNotTakeItsPlace() {
        const Corrected home;
        const fs::path renamed = home.scratch / "Family 2026";
        QVERIFY(runTool("cp", {"-a", home.folder, home.scratch / "copy"}));
        QCOMPARE(home.countIgnoredIn(home.scratch / "copy"), 3U);
        fs::rename(home.folder, renamed);
        writeShot(home.scratch / "other", {Who::Collins}, 5);
        QCOMPARE(home.countIgnoredIn(home.scratch / "other"), 0U);
        QCOMPARE(rememberedFolders(home.gallery).at(0).folder.filename(), "photos");

        QCOMPARE(home.countIgnoredIn(renamed), 3U);
        const std::vector<RememberedFolder> folders = rememberedFolders(home.gallery);
        QVERIFY(folders.size() == 1 && folders[0].folder == fs::canonical(renamed));
        QCOMPARE(folders[0].index, indexFileOf(renamed, home.gallery));
    }

    void aCorrectionInASubfolderIsKeptByTheFolderAboveAndSoIsItsUndoing() {
        const Corrected home;
        writeShot(home.folder / "later", {Who::Collins}, 5); // which the folder above hasn't seen
        PhotoIndex below(home.folder / "later", indexFileOf(home.folder / "later", home.gallery));
        home.scan(below);
        const Mark apart{Mark::Kind::Apart, 7};
        PhotoIndex::Marks marks;
        for (const auto album = albumIn(below); const AlbumFace& face : album->faces)
            marks.emplace_back(face.id, apart);
        const auto countApart = [&] {
            PhotoIndex above = home.open();
            home.scan(above);
            return std::ranges::count(above.marksOf(*albumIn(above)), apart);
        };
        const PhotoIndex::Marks before = markEverywhere(below, marks, home.gallery);
        QCOMPARE(countApart(), 3);
        markEverywhere(below, before, home.gallery);
        QCOMPARE(countApart(), 0);
        QCOMPARE(home.countIgnoredIn(home.folder), 3U);
    }

    void anIndexOfFormat1OpensWhole() {
        const Home home;
        fs::create_directories(home.file.parent_path());
        fs::copy_file(MIEN_TEST_DATA "/folder-v1.index", home.file);
        QCOMPARE(rememberedFolders(home.gallery).at(0).folder, "/photos");
        QCOMPARE(readFile(home.file), readFile(MIEN_TEST_DATA "/folder-v1.index"));
        PhotoIndex index = home.open();
        const Album album(index.photos());
        QVERIFY(album.faces.size() == 2 && !album.isClustered() && !index.thumbnailOf(album.faces[0].id).empty());
        QCOMPARE(album.fileOf(1), home.folder / "later/collins.jpg");
        QCOMPARE(std::ranges::count(index.marksOf(album), ignored), 1);
        QCOMPARE(index.decisions().size(), 1U);
    }
};

QTEST_GUILESS_MAIN(DecisionsTest)
#include "decisions_test.moc"
