#include "tests/support/indexes.h"
#include "vision/gallery/enrolment/transfer.h"
#include "vision/library/erasure.h"
#include "vision/library/originals.h"
#include "vision/media/photos/photo.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class AlbumsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyNewAndChangedPhotosAreAnalysed() {
        const Home home;
        PhotoIndex index = home.open();
        QCOMPARE(scanFolder(index, analyzer()).analysed, 6U);
        QCOMPARE(sizesIn(index), "4 3");
        const std::vector<std::int64_t> revision = index.revision();
        QCOMPARE(scanFolder(index, analyzer()).analysed, 0U);
        QVERIFY(index.revision() == revision);

        fs::rename(home.folder / "later", home.folder / "moved \xFF");
        QCOMPARE(scanFolder(index, analyzer()).analysed, 0U);
        QVERIFY(index.revision() != revision);
        for (const IndexedPhoto& one : index.photos())
            QVERIFY(one.photo.files.size() == 1 && fs::exists(one.photo.files[0]));

        fs::rename(home.folder / "moved \xFF", home.folder / "later");
        fs::rename(writeShot(home.scratch.path(), {Who::Hopper}, 5), home.folder / "Collins1.jpg");
        fs::remove(home.folder / "Collins2.jpg");
        QCOMPARE(scanFolder(index, analyzer()).analysed, 1U);
        QCOMPARE(sizesIn(index), "4 2");
        QVERIFY(!fs::exists(home.gallery.parent_path()));
    }

    void copiesCountOnceButABurstsShotsDoNot() {
        const Home home;
        const fs::path original = home.folder / "Collins3.jpg";
        fs::copy_file(original, home.folder / "Collins3 (copy).jpg");
        writePhoto(home.folder / "as.png", readPhoto(original));
        writePhoto(home.folder / "a small one.jpg", resized(readPhoto(original), 0.6));
        PhotoIndex index = home.open();
        scanFolder(index, analyzer());
        QCOMPARE(sizesIn(index), "4 3");
        const auto album = albumIn(index);
        const auto copied =
            std::ranges::max_element(album->photos, {}, [](const AlbumPhoto& one) { return one.files.size(); });
        QCOMPARE(copied->files.size(), 4U);
        QCOMPARE(copied->size, cv::Size(640, 360));

        std::vector burst{madeUpPhoto(1, {viewOf(1, 1, 0.4F)}), madeUpPhoto(1, {viewOf(1, 2, 0.4F)})};
        burst[1].photo.files = {"next.jpg"};
        QCOMPARE(Album(burst).photos.size(), 2U);
    }

    void whatCannotBeReadIsListedAndLosesNothing() {
        const Home home;
        home.scratch.write("photos/empty.jpg", "");
        home.scratch.write("photos/film.mp4", "film");
        PhotoIndex index = home.open();
        QCOMPARE(scanFolder(index, analyzer()).unreadable.size(), 1U);
        home.scratch.write("photos/Collins1.jpg", readFile(home.folder / "Collins1.jpg").substr(0, 3000));
        const ScanReport report = scanFolder(index, analyzer());
        MIEN_CONTAINS(report.unreadable.at(0).what(), "Collins1.jpg is cut short");
        MIEN_CONTAINS(report.unreadable.at(1).what(), "empty.jpg");
        MIEN_CONTAINS(report.passedOver.at(0).what(), "film.mp4");
        QCOMPARE(sizesIn(index), "4 3");

        fs::remove_all(home.folder);
        MIEN_CONTAINS(errorOf([&] { scanFolder(index, analyzer()); }), "can't be read");
        fs::create_directory(home.folder); // as a disk that isn't mounted
        MIEN_CONTAINS(errorOf([&] { scanFolder(index, analyzer()); }), "has no photos");
        QCOMPARE(sizesIn(index), "4 3");
    }

    void aRememberedScanResumesAndForgettingLeavesNothing() {
        const Home home;
        std::size_t first = 0;
        {
            PhotoIndex index = home.open();
            index.remember();
            std::stop_source stop;
            const auto stopAtTwo = [&](std::size_t done, std::size_t /*due*/) { done == 2 && stop.request_stop(); };
            MIEN_CONTAINS(errorOf([&] { scanFolder(index, analyzer(), {}, stop.get_token(), stopAtTwo); }),
                          "Cancelled");
            first = index.photos().size();
            QVERIFY(first >= 2);
        }
        QCOMPARE(fs::status(home.file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        QCOMPARE(fs::status(home.file.parent_path()).permissions(), fs::perms::owner_all);
        QCOMPARE(indexFileOf(home.folder / "later/../", home.gallery), home.file);
        QCOMPARE(rememberedFolders(home.gallery).at(0).folder, fs::canonical(home.folder));

        PhotoIndex index = home.open();
        QCOMPARE(scanFolder(index, analyzer()).analysed, 6 - first);
        eraseIndexFile(home.file);
        QCOMPARE(sizesIn(index), "4 3");
        QVERIFY(!index.isRemembered() && fs::is_empty(home.gallery.parent_path()));
    }

    void correctionsOutlastMovingAndRetouching() {
        const Home home;
        PhotoIndex index = home.open();
        scanFolder(index, analyzer());
        const auto album = albumIn(index);
        const Mark apart{Mark::Kind::Apart, 7};
        QVERIFY(index.mark({{album->faces[0].id, apart}}).at(0).second == Mark());
        index.remember();
        writePhoto(album->fileOf(0), readPhoto(album->fileOf(0)) * 1.1);
        PhotoIndex reopened = home.open();
        QCOMPARE(scanFolder(reopened, analyzer()).analysed, 1U);
        fs::rename(album->fileOf(0), home.folder / "A.jpg");
        scanFolder(reopened, analyzer());
        const auto after = albumIn(reopened);
        const std::vector<Mark> marks = reopened.marksOf(*after);
        QCOMPARE(after->fileOf(6), home.folder / "A.jpg");
        QVERIFY(marks.at(6) == apart && std::ranges::count(marks, Mark()) == 6);
    }

    void aDamagedIndexIsNamedAndCanBeForgotten() {
        const Home home;
        Gallery gallery(home.gallery, Access::Write);
        {
            PhotoIndex index = home.open();
            index.remember();
            scanFolder(index, analyzer());
        }
        const std::string whole = readFile(home.file);
        for (const char* damage : {"UPDATE descriptors SET numbers = x'00'", "DELETE FROM descriptors",
                                   "UPDATE faces SET detection = zeroblob(61)", "UPDATE pictures SET fingerprint = ''",
                                   "DROP TABLE places", "PRAGMA user_version = 9", ""}) {
            std::ofstream(home.file, std::ios::binary) << (*damage != 0 ? whole : whole.substr(7));
            if (*damage != 0)
                Database(home.file, Database::Mode::ReadWrite).execute(damage);
            MIEN_CONTAINS(errorOf([&] { home.open().photos(); }), "The photo index " + home.file.string());
            gallery.add(std::array{enrolmentOf(Who::Hopper)});
            QCOMPARE(erasePerson(gallery.people.named("Hopper").id, gallery).failures.size(), 1U);
            MIEN_CONTAINS(finishErasures(home.gallery).at(0).what(), home.file.string());
        }
        eraseIndexFile(rememberedFolders(home.gallery).at(0).index);
        QVERIFY(finishErasures(home.gallery).empty() && gallery.erasures.unfinished().empty());
        QVERIFY(home.open().photos().empty());
    }

    void aLargeJpegIsDecodedSmallAndMeasuredWhole() {
        const Scratch scratch;
        const Placed hopper{Who::Hopper, {420, 200}};
        const fs::path file = writePhoto(scratch / "large.jpg", resized(scene({hopper}), 8));
        for (const auto& [most, reduction] : {std::pair(1.9, 1), {2, 2}, {7.9, 4}, {100, 8}}) {
            const Photo photo = loadPhoto(file, [most = most](cv::Size) { return most; });
            QCOMPARE(photo.reduction, reduction);
            QCOMPARE(photo.pixels.size() * reduction, cv::Size(5120, 2880));
        }
        PhotoIndex index(scratch.path(), scratch / "none");
        scanFolder(index, analyzer());
        const auto album = albumIn(index);
        QVERIFY(album->faces.at(0).detection.box.contains(faceOf(hopper) * 8));
        QVERIFY(matcherOf({Who::Hopper})->identify(sampleOf(*album, 0, analyzer()).descriptors, Strictness::Strict));
        writePhoto(file, resized(scene({{Who::Collins, hopper.centre}}), 8));
        MIEN_CONTAINS(errorOf([&] { sampleOf(*album, 0, analyzer()); }), "has changed since");
    }

    void cropsCanBeImportedWhateverTheName() {
        const Home home;
        PhotoIndex index = home.open();
        scanFolder(index, analyzer());
        const auto album = albumIn(index);
        std::vector<FaceGroup> groups = groupsIn(album);
        std::string longName;
        for (int letter = 0; letter < 200; ++letter)
            longName += "語";
        for (int run = 0; const auto& [name, folder] : std::vector<std::pair<std::string, std::string>>{
                              {"../up", "_._up"}, {"Group 2", "Group 2"}, {longName, longName.substr(0, 228)}}) {
            groups[0].person = {1, name};
            const fs::path crops = home.scratch / std::to_string(run++);
            QCOMPARE(saveCrops(*album, groups, analyzer(), crops).saved, 7);
            const Import found = readImportFolder(crops, analyzer());
            QVERIFY(found.people.size() == 2 && found.skipped.empty() && found.unclear.empty());
            const auto named = std::ranges::find(found.people, folder, &Enrolment::name);
            QVERIFY(named != found.people.end() && named->samples.size() == 4);
        }
    }

    void copyingReplacesNothing() {
        const Scratch scratch;
        const std::vector photos{scratch.write("a/p.jpg", "one"), scratch.write("b/p.jpg", "two"),
                                 scratch / "gone.jpg"};
        scratch.write("to/p.jpg", "own");
        const SavedFiles first = copyPhotos(photos, scratch / "to");
        QVERIFY(first.saved == 2 && first.failures.size() == 1);
        QCOMPARE(readFile(scratch / "to/p.jpg") + readFile(scratch / "to/p (2).jpg") +
                     readFile(scratch / "to/p (3).jpg"),
                 "ownonetwo");
        QVERIFY(fs::last_write_time(scratch / "to/p (2).jpg") == fs::last_write_time(photos[0]));
        QCOMPARE(copyPhotos(photos, scratch / "to").present, 2);
    }
};

QTEST_GUILESS_MAIN(AlbumsTest)
#include "albums_test.moc"
