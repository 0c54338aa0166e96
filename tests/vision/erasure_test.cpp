#include "tests/support/indexes.h"
#include "vision/gallery/enrolment/samples.h"
#include "vision/library/erasure.h"
#include "vision/recognition/naming.h"

#include <sys/resource.h>

#include <csignal>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

/// A home whose gallery has both people, and whose folder is remembered.
struct Household : Home {
    Household() {
        people.add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
        hopper = people.people.named("Hopper").id;
        index.remember();
    }

    /// Parts of all that describes Hopper now, in the gallery and the index.
    void noteTraces() {
        traces = {};
        for (const Enrolment own = enrolmentOf(Who::Hopper); const Descriptor& descriptor : own.samples[0].descriptors)
            traces.emplace_back(reinterpret_cast<const char*>(descriptor.values().data()), 64);
        for (const IndexedPhoto& photo : index.photos(true))
            for (const AlbumFace& face : photo.faces)
                if (matcherOf({Who::Hopper})->identify(face.descriptors(), Strictness::Balanced))
                    traces.emplace_back(reinterpret_cast<const char*>(face.numbers.at(0).values.data()), 64);
    }

    std::ptrdiff_t countTraces() const {
        std::string bytes;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(gallery.parent_path()))
            bytes += entry.is_regular_file() ? readFile(entry) : "";
        return std::ranges::count_if(traces,
                                     [&](const std::string& one) { return bytes.find(one) != std::string::npos; });
    }

    Gallery people{gallery, Access::Write};
    PersonId hopper = 0;
    PhotoIndex index = open();
    std::vector<std::string> traces;
};

Sample glimpseOf(Who who, std::int64_t id) {
    Sample face = sampleOf(analyzer().analyse(scene({{who, {300, 180}, 0.6, 8}})).at(0), "door");
    std::tie(face.id, face.enrolled) = std::pair(id, std::time(nullptr));
    return face;
}

} // namespace

class ErasureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void facesThatOnlyNearlyMatchAreErasedToo() {
        const Home home;
        PhotoIndex index = home.open();
        index.remember();
        scanFolder(index, analyzer());
        const Descriptors hopper = enrolmentOf(Who::Hopper).samples[0].descriptors;
        Gallery gallery(home.gallery, Access::Write, optionsForErasing());
        gallery.add(std::array{Enrolment{"Ada", {{lookAlikeOf(hopper, -0.03F)}}}});
        const auto known = std::make_shared<const GalleryState>(gallery);
        const std::vector<FaceGroup> groups = groupsIn(albumIn(index), *known);
        QVERIFY(!groups.at(1).person && groups.at(1).suggestion);
        QVERIFY((ErasedPerson{gallery.people.named("Ada").id, known}.resembles(hopper)));
        QCOMPARE(erasePerson(gallery.people.named("Ada").id, gallery).countFaces(), 3U);
        QCOMPARE(sizesIn(index), "4");
    }

    void aRemovedPersonIsErasedFromRememberedFolders() {
        const Home home;
        writePhoto(home.folder / "small.jpg", resized(readPhoto(home.folder / "later/Hopper2.jpg"), 0.7));
        Gallery gallery(home.gallery, Access::Write);
        gallery.add(std::array{enrolmentOf(Who::Collins), enrolmentOf(Who::Hopper)});
        PhotoIndex index = home.open();
        index.remember();
        scanFolder(index, analyzer());
        std::vector<std::string> traces;
        for (const IndexedPhoto& photo : index.photos()) {
            for (const AlbumFace& face : photo.faces) {
                if (compareFaces(face.descriptors(), enrolmentOf(Who::Hopper).samples[0].descriptors,
                                 Strictness::Balanced)
                        .samePerson) {
                    const std::vector<unsigned char> jpeg = index.thumbnailOf(face.id);
                    traces.emplace_back(jpeg.end() - 200, jpeg.end());
                    traces.emplace_back(reinterpret_cast<const char*>(face.numbers.at(0).values.data()), 64);
                }
            }
        }
        const auto countTraces = [&] {
            return std::ranges::count_if(traces, [bytes = readFile(home.file)](const std::string& trace) {
                return bytes.find(trace) != std::string::npos;
            });
        };
        QCOMPARE(countTraces(), 8);
        const Erasure erasure = erasePerson(gallery.people.named("Hopper").id, gallery);
        QVERIFY(erasure.countFaces() == 4 && erasure.failures.empty());
        QCOMPARE(countTraces(), 0);
        scanFolder(index, analyzer());
        QCOMPARE(sizesIn(index), "4");

        erasure.restoreFaces();
        QCOMPARE(sizesIn(index), "4 3");
    }

    void aRemovalSparesThoseTakenOutAndItsUndoBringsCorrectionsBack() {
        const Home home;
        Gallery gallery(home.gallery, Access::Write);
        gallery.add(std::array{enrolmentOf(Who::Hopper)});
        const PersonId hopper = gallery.people.named("Hopper").id;
        const auto index = std::make_shared<PhotoIndex>(home.folder, home.file);
        scanFolder(*index, analyzer());
        const auto album = albumIn(*index);
        const std::vector<std::size_t> hers = groupsIn(album).at(1).faces;
        const Mark named{Mark::Kind::Person, hopper};
        index->mark({{album->faces[hers[0]].id, named},
                     {album->faces[hers[1]].id, named},
                     {album->faces[hers[2]].id, {Mark::Kind::Apart, 1}}});
        const Erasure erasure = erasePerson(hopper, gallery, index);
        QCOMPARE(sizesIn(*index), "4 1");
        erasure.restoreFaces();
        QCOMPARE(std::ranges::count(index->marksOf(*album), named), 2);
    }

    void whatAKillLeftUndoneIsFinishedAtTheNextStart() {
        for (int steps = 0; steps < 3; ++steps) {
            Household home;
            home.scan(home.index);
            home.noteTraces();
            QCOMPARE(home.countTraces(), 5);
            const auto known = std::make_shared<const GalleryState>(home.people);
            home.people.beginErasure(home.hopper);
            if (steps > 0)
                eraseFrom(home.index, {home.hopper, known});
            if (steps > 1)
                home.people.erasures.finish(home.hopper);
            QVERIFY(readFile(home.gallery).find("Hopper") == std::string::npos ||
                    home.people.connection().isRewritePending());

            QVERIFY(finishErasures(home.gallery).empty());
            QCOMPARE(home.countTraces(), 0);
            QCOMPARE(readFile(home.gallery).find("Hopper"), std::string::npos);
            QVERIFY(!home.people.connection().isRewritePending() && home.people.erasures.unfinished().empty());
            QCOMPARE(sizesIn(home.index), "4");
        }
    }

    void aDiskThatIsFullAtAnyPointLeavesItWholeOrNotBegun() {
        Household home;
        home.scan(home.index);
        home.noteTraces();
        const std::string gallery = readFile(home.gallery);
        const std::string index = readFile(home.file);
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        std::set<std::string> outcomes;
        for (rlim_t bytes = 0; !outcomes.contains("whole"); bytes += 30'000) {
            QVERIFY(bytes < 2'000'000);
            std::ofstream(home.gallery, std::ios::binary) << gallery;
            std::ofstream(home.file, std::ios::binary) << index;
            const rlimit tight{bytes, usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            std::string outcome = "not begun";
            errorOf([&] {
                Gallery people(home.gallery, Access::Amend);
                outcome = erasePerson(home.hopper, people).failures.empty() ? "whole" : "owed";
            });
            setrlimit(RLIMIT_FSIZE, &usual);
            outcomes.insert(outcome);
            QVERIFY(finishErasures(home.gallery).empty());
            QCOMPARE(Gallery(home.gallery, Access::Read).people.all().size(), outcome == "not begun" ? 2U : 1U);
            QCOMPARE(home.countTraces(), outcome == "not begun" ? 5 : 0);
        }
        QCOMPARE(outcomes.size(), 3U);
    }

    void aScanThatIsRunningDoesNotBringThemBack() {
        Household home;
        home.scan(home.index, [&](std::size_t done, std::size_t /*due*/) {
            if (done == 1)
                erasePerson(home.hopper, home.people);
        });
        QCOMPARE(sizesIn(home.index), "4");
        home.scan(home.index);
        QCOMPARE(sizesIn(home.index), "4");
    }

    void theyDoNotComeBackWithPhotosThatWereAwayMovedOrRetouched() {
        Household home;
        home.scan(home.index);
        home.noteTraces();
        fs::rename(home.folder / "later", home.scratch / "unplugged");
        home.scan(home.index);
        QCOMPARE(erasePerson(home.hopper, home.people).countFaces(), 3U);
        QCOMPARE(home.countTraces(), 0);
        const fs::path both = home.folder / "CollinsHopper4.jpg";
        fs::rename(both, home.scratch / "lent.jpg");
        home.scan(home.index);

        fs::rename(home.scratch / "unplugged", home.folder / "later");
        fs::rename(home.scratch / "lent.jpg", both);
        home.scan(home.index);
        QCOMPARE(sizesIn(home.index), "4");
        writePhoto(both, readPhoto(both) * 1.1);
        QCOMPARE(home.scan(home.index).analysed, 1U);
        QCOMPARE(sizesIn(home.index), "4");
        PhotoIndex below(home.folder / "later", indexFileOf(home.folder / "later", home.gallery));
        home.scan(below);
        QCOMPARE(sizesIn(below), "");
    }

    void onlyTheirOwnNewEnrolmentFindsThemAgain() {
        Household home;
        home.scan(home.index);
        PhotoIndex below(home.folder / "later", indexFileOf(home.folder / "later", home.gallery));
        below.remember();
        home.scan(below);
        erasePerson(home.hopper, home.people);
        home.people.add(std::array{madeUp("Ada", 1)});
        home.scan(home.index);
        QCOMPARE(sizesIn(home.index), "4");

        home.people.add(std::array{Enrolment{"Grace", enrolmentOf(Who::Hopper).samples}});
        QCOMPARE(home.scan(home.index).analysed, 3U);
        QCOMPARE(sizesIn(home.index), "4 3");
        QCOMPARE(home.scan(home.index).analysed, 0U);
        home.scan(below);
        QCOMPARE(sizesIn(below), "2");
    }

    void anUndoInAnotherProgramLetsTheNextScanFindThem() {
        Household home;
        home.scan(home.index);
        QVERIFY(home.people.undo(erasePerson(home.hopper, home.people).change));
        home.scan(home.index);
        QCOMPARE(sizesIn(home.index), "4 3");
    }

    void theyGoAsAStrangerAndAsAnothersCorrectionToo() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        gallery.setVisitDays(30);
        gallery.setStrangerDays(7);
        gallery.add(std::array{madeUp("Ada", 1)});
        const auto now = static_cast<double>(std::time(nullptr));
        const std::array faces{glimpseOf(Who::Hopper, 1), glimpseOf(Who::Collins, 2)};
        for (const Sample& face : faces) {
            gallery.strangers.store(face);
            gallery.visits.store(std::array{StoredVisit{face.id, {}, "", now, now, "door", face.id}});
            gallery.correct({gallery.people.named("Ada").id, "", {face}});
        }
        gallery.add(std::array{enrolmentOf(Who::Hopper)});
        const auto isOnDisk = [&](const Sample& face) {
            const std::vector<float>& numbers = primaryOf(face.descriptors).values();
            return readFile(gallery.file()).find(reinterpret_cast<const char*>(numbers.data()), 0, 64) !=
                   std::string::npos;
        };

        const GalleryChange undo = gallery.remove(gallery.people.named("Hopper").id);
        QVERIFY(!isOnDisk(faces[0]) && isOnDisk(faces[1]));
        QVERIFY(gallery.strangers.all().size() == 1 && gallery.visits.during().size() == 1 &&
                gallery.visits.during()[0].stranger == 2);
        QVERIFY(gallery.undo(undo));
        QVERIFY(gallery.strangers.all().size() == 2 && gallery.visits.during().at(0).stranger == 1);
        QCOMPARE(gallery.forgetCorrections(), 2);
    }

    void undoingAnyChangeKeepsEveryCorrection() {
        using Change = std::function<GalleryChange(Gallery&, PersonId ada, PersonId bo)>;
        const std::vector<Change> changes{
            [](Gallery& gallery, PersonId ada, PersonId) { return gallery.remove(ada); },
            [](Gallery& gallery, PersonId, PersonId bo) { return gallery.remove(bo); },
            [](Gallery& gallery, PersonId ada, PersonId) { return gallery.rename(ada, "Eve"); },
            [](Gallery& gallery, PersonId ada, PersonId bo) { return gallery.merge(ada, bo); },
            [](Gallery& gallery, PersonId ada, PersonId bo) { return gallery.merge(bo, ada); },
            [](Gallery& gallery, PersonId, PersonId bo) {
                return gallery.removeSample(bo, gallery.people.samplesOf(bo).back().id);
            }};
        for (const Change& change : changes) {
            const Scratch scratch;
            Gallery gallery(scratch / "g.db", Access::Write);
            gallery.add(std::array{madeUp("Ada", 1), madeUp("Bo", 2)});
            const PersonId ada = gallery.people.named("Ada").id;
            gallery.correct({ada, "Bo", madeUp("", 3).samples});
            gallery.correct({ada, "", madeUp("", 4).samples});
            const auto corrections = [&] {
                const Database file(gallery.file(), Database::Mode::ReadOnly);
                std::string text;
                for (auto row = file.query("SELECT id, person, sample FROM corrections ORDER BY id"); row.next();)
                    text += row.text(0) + ' ' + row.text(1) + ' ' + row.text(2) + ';';
                return text;
            };
            const std::string before = corrections();
            QCOMPARE(std::ranges::count(before, ';'), 2);
            QVERIFY(gallery.undo(change(gallery, ada, gallery.people.named("Bo").id)));
            QCOMPARE(corrections(), before);
        }
    }

    void aMergeIsNeverForgotten() {
        Gallery gallery = Gallery::scratchFor(fs::temp_directory_path() / "g.db");
        gallery.add(std::array{madeUp("Ada", 1), madeUp("Bo", 2)});
        const PersonId ada = gallery.people.named("Ada").id;
        const PersonId bo = gallery.people.named("Bo").id;
        gallery.merge(ada, bo);
        for (int change = 0; change < 1100; ++change)
            gallery.rename(bo, "Bo " + std::to_string(change));
        QVERIFY(GalleryState(gallery).find(ada));
        gallery.beginErasure(bo);
        QVERIFY(GalleryState::ofErased(gallery).find(ada));
    }
};

QTEST_GUILESS_MAIN(ErasureTest)
#include "erasure_test.moc"
