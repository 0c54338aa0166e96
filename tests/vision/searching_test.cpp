#include "tests/support/indexes.h"
#include "vision/library/originals.h"
#include "vision/library/photo_analysis.h"
#include "vision/media/folders.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

QString filesOfPhotos(const Album& album, const std::vector<std::size_t>& photos) {
    QStringList names;
    for (const std::size_t photo : photos)
        names << toQString(album.photos[photo].files.front().filename());
    return names.join(' ');
}

std::size_t countPhotos(const fs::path& folder) {
    PhotoIndex index(folder, "");
    scanFolder(index, analyzer());
    return Album(index.photos()).photos.size();
}

} // namespace

class SearchingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void photosComeByDateAndAreFoundByDatesAndCompany() {
        const Home home;
        for (const auto& [file, tag] : {std::pair("Collins3.jpg", "-DateTimeOriginal=1999:12:31 23:59:59"),
                                        {"CollinsHopper4.jpg", "-XMP:DateCreated=2000:01:01"}})
            QVERIFY(runTool("exiftool", {"-q", "-overwrite_original", tag, home.folder / file}));
        QVERIFY(runTool("exiftool",
                        {"-q", "-XMP:DateTimeOriginal=2001:05:06 10:00:00+09:00", "-o", home.folder / "Collins2.xmp"}));
        PhotoIndex index = home.open();
        home.scan(index);
        const auto album = albumIn(index);
        const std::vector<FaceGroup> groups = groupsIn(album);
        QCOMPARE(filesOfPhotos(*album, album->photosOf(groups[0].faces)),
                 "Collins3.jpg CollinsHopper4.jpg Collins2.jpg Collins1.jpg");
        QCOMPARE(
            filesOfPhotos(*album, album->photosOf(album->facesTogether(std::array{groups[0].faces, groups[1].faces}))),
            "CollinsHopper4.jpg");
        const auto countIn = [&](const DateRange& dates) {
            return std::ranges::count_if(album->photos, [&](const AlbumPhoto& photo) { return dates.holds(photo); });
        };
        QCOMPARE(countIn({"", "1999"}), 1);
        QCOMPARE(countIn({"1999-12-31", "2000-01-01"}), 2);
        QCOMPARE(countIn({"2000", "2001-05"}), 2);
        QCOMPARE(countIn({"2001-05-07", ""}), 3);
    }

    void aVideoHasOneFaceForEachAppearance() {
        const Home home;
        const auto script = [](int frame) { return std::vector{sideBySide(frame)[frame < 45 ? 0 : 1]}; };
        const fs::path clip = writeVideo(home.folder / "clip.mp4", script, 90);
        convertVideo(clip, {"-c", "copy", "-metadata", "creation_time=2003-06-15T12:00:00Z"},
                     home.folder / "dated.mp4");
        fs::remove(clip);
        PhotoIndex index = home.open();
        index.remember();
        home.scan(index);
        QCOMPARE(sizesIn(index), "4 3");
        scanFolder(index, analyzer(), {}, {}, {}, {}, {.takesVideos = true});
        home.scan(index); // which must not drop them again
        QCOMPARE(sizesIn(index), "5 4");
        const auto album = albumIn(index);
        QVERIFY(album->photos[0].isVideo && album->photos[0].taken.starts_with("2003-06-1"));
        QCOMPARE(album->facesIn(0).size(), 2U);
        QCOMPARE(album->faces[0].seconds, 0.0);
        MIEN_AT_MOST(std::abs(album->faces[1].seconds - 1.5), 0.1);
        MIEN_AT_MOST(separation(sampleOf(*album, 1, analyzer()).descriptors, album->faces[1].descriptors()), 0.1);
    }

    void foldersAreLeftOutByTheUserAndByMarkerFiles() {
        const Home home;
        PhotoIndex index = home.open();
        for (const auto& [marker, content] : {std::pair("later/.nomedia", ""),
                                              {"later/.noimage", ""},
                                              {"later/CACHEDIR.TAG", ""},
                                              {".ppignore", "# old\r\nlat*/\r\n"},
                                              {"later/.ppignore", "*"}}) {
            home.scan(index);
            QCOMPARE(sizesIn(index), "4 3");
            const fs::path file = home.scratch.write(std::string("photos/") + marker, content);
            MIEN_CONTAINS(home.scan(index).passedOver.at(0).what(), "by a marker file");
            QCOMPARE(index.photos(true).size(), 4U);
            fs::remove(file);
        }
        home.scratch.write("photos/.nomedia", ""); // the folder that the user chose is read all the same
        home.scan(index);
        QCOMPARE(scanFolder(index, analyzer(), {}, {}, {}, {}, {.skipped = {home.folder / "later/"}}).files, 4U);
        QCOMPARE(index.photos().size(), 6U);
        index.setLeftOut("later", true);
        home.scan(index);
        QCOMPARE(index.photos(true).size(), 4U);
    }

    void aLinkNeverTakesAFoldersPlace() {
        const Scratch scratch;
        const fs::path photo = scratch.write("top/m/a.jpg", "x");
        scratch.write("outside/b.jpg", "x");
        for (const auto& [name, target] : {std::pair("a", "m"), {"z", "m"}, {"b", "../outside"}, {"gone", "nowhere"}})
            fs::create_symlink(target, scratch / "top" / name);
        const FolderListing listing = photosBelow(scratch / "top");
        QVERIFY((listing.files == std::vector{scratch / "top/b/b.jpg", photo}));
        MIEN_CONTAINS(listing.passedOver.at(0).what(), "lead nowhere");
    }

    void peopleBeforeOneBackdropAreNoCopies() {
        for (const double factor : {1.0, 0.9, 0.5}) {
            const Scratch scratch;
            const auto booth = [](Who who) { return scene({{who, {1500, 1000}, 0.6}}, {3000, 2000}); };
            writePhoto(scratch / "a.jpg", booth(Who::Collins));
            writePhoto(scratch / "a.png", resized(booth(Who::Hopper), factor));
            QCOMPARE(countPhotos(scratch.path()), 2U);
        }
        // Even with the very same fingerprint.
        IndexedPhoto small = madeUpPhoto(1, {viewOf(2, 0)});
        small.photo = {{"small.jpg"}, {600, 450}, small.photo.fingerprint};
        QCOMPARE(Album({madeUpPhoto(1, {viewOf(1, 0)}), small}).photos.size(), 2U);
    }

    void oneShotInTwoFormatsCountsOnce() {
        const Scratch scratch;
        const cv::Mat shot = scene(sideBySide(0));
        writePhoto(scratch / "IMG_1.png", shot);
        writePhoto(scratch / "exported.webp", shot);
        writePhoto(scratch / "IMG_1.jpg", 0.85 * shot(cv::Rect(4, 4, 630, 350)) + cv::Scalar::all(30));
        QCOMPARE(countPhotos(scratch.path()), 1U);
    }

    void aDrawnFaceSurvivesRetouchingAndReachesOtherFolders() {
        const Home home;
        PhotoIndex index = home.open();
        index.remember();
        home.scan(index);
        const fs::path file = home.folder / "later/Hopper1.jpg";
        PhotoIndex::DrawnFace drawn = ScannedPhoto(file, analyzer(), {}).faceAt({0.6F, 0.2F, 0.1F, 0.2F});
        QCOMPARE(drawn.face.clarity, Clarity::Poor);
        drawn.face.mark = {Mark::Kind::Person, 7};
        index.addFace(file, drawn);
        QCOMPARE(sizesIn(index), "4 3 1");
        PhotoIndex below(home.folder / "later", "");
        home.scan(below);
        QCOMPARE(sizesIn(below), "2 1");
        writePhoto(file, readPhoto(file) + cv::Scalar::all(1));
        home.scan(index);
        QCOMPARE(sizesIn(index), "4 3 1");
    }

    void smoothSkinMakesNoFacePoor() {
        const Scratch scratch;
        cv::Mat smooth;
        cv::bilateralFilter(scene(sideBySide(0)), smooth, 9, 60, 9);
        writePhoto(scratch / "a.png", smooth);
        PhotoIndex index(scratch.path(), "");
        scanFolder(index, analyzer());
        const Album album(index.photos());
        QCOMPARE(album.faces.size(), 2U);
        QCOMPARE(std::ranges::count(album.faces, Clarity::Poor, &AlbumFace::clarity), 0);
    }

    void clustersThatNearlyJoinedAreOfferedTheLikeliestFirst() {
        std::vector<IndexedPhoto> photos;
        for (unsigned view = 0; view < 60; ++view)
            photos.push_back(madeUpPhoto(view, {viewOf(view % 20, view)}));
        Album album(photos);
        for (std::size_t place = 0; place < album.faces.size(); ++place)
            album.faces[place].cluster = place < 20 ? place : place % 20 + 20;
        const std::vector<NearPair> pairs = nearPairsIn(album);
        QVERIFY(pairs.size() >= 20 && std::ranges::is_sorted(pairs, std::greater(), &NearPair::margin));
        for (const NearPair& pair : std::span(pairs).first(20))
            QCOMPARE(pair.face % 20, pair.other % 20);
    }
};

QTEST_GUILESS_MAIN(SearchingTest)
#include "searching_test.moc"
