// What the gallery keeps beside a visit: its verdict, its picture, its stranger's number, and the gaps between visits.
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/watch/visits/stranger_book.h"

using namespace mien;
using namespace mien::test;

namespace {

const std::vector<unsigned char> picture(600, 'P');

} // namespace

class VisitRecordsTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;
    std::optional<Gallery> gallery_;
    PersonId ada_ = 0;
    const double now_ = static_cast<double>(std::time(nullptr));

    Gallery& gallery() { return gallery_.value(); }
    bool fileHoldsPicture() { return readFile(gallery().file()).find(std::string(100, 'P')) != std::string::npos; }

    void storeVisit(std::int64_t id, std::optional<PersonId> person, std::optional<std::int64_t> stranger = {}) {
        gallery().visits.store(std::array{StoredVisit{id, person, "", now_ - 9, now_, "door", stranger}});
        gallery().pictures.store(id, picture);
    }

    void storeStranger(std::int64_t id, int number) {
        gallery().strangers.store(
            {.descriptors = syntheticDescriptors(50 + id), .enrolled = std::llround(now_), .id = id}, number);
    }

private Q_SLOTS:
    void init() {
        gallery_.reset();
        gallery_.emplace(scratch_.emplace() / "gallery.db", Access::Write);
        gallery().add(std::array{madeUp("Ada", 1), madeUp("Bo", 2)});
        gallery().setVisitDays(7);
        ada_ = gallery().people.named("Ada").id;
    }

    void noPictureReachesTheDiskUntilItsKindIsSwitchedOn() {
        storeStranger(5, 1);
        storeVisit(1, ada_);
        storeVisit(2, {}, 5);
        QVERIFY(!fileHoldsPicture());
        gallery().setKeepsPictures(true);
        storeVisit(2, {}, 5);
        QVERIFY(!fileHoldsPicture());
        storeVisit(1, ada_);
        gallery().visits.store(gallery().visits.during());
        QCOMPARE(gallery().pictures.of(1), picture);

        gallery().setKeepsPictures(false);
        gallery().setStrangerDays(1);
        storeVisit(1, ada_);
        storeVisit(3, {}); // with no face to know them by, it couldn't be erased with them later
        QVERIFY(!fileHoldsPicture());
        storeStranger(5, 1);
        storeVisit(2, {}, 5);
        QCOMPARE(gallery().pictures.of(2), picture);
        gallery().setStrangerDays(0);
        QVERIFY(!fileHoldsPicture());
    }

    void aPictureIsErasedWithItsPersonOrVisitAndAnUndoBringsItBack() {
        gallery().setKeepsPictures(true);
        storeVisit(1, ada_);
        gallery().setPublished(ada_, true);
        const GalleryChange removal = gallery().remove(ada_);
        QVERIFY(!fileHoldsPicture() && gallery().published().empty());
        QVERIFY(gallery().undo(removal));
        QCOMPARE(gallery().pictures.of(1), picture);
        QVERIFY(gallery().published().contains(ada_));

        gallery().merge(ada_, gallery().people.named("Bo").id);
        QCOMPARE(gallery().pictures.of(1), picture);
        gallery().visits.store(std::array{StoredVisit{1, gallery().people.named("Bo").id, "", now_ - 9e5, now_ - 8e5}});
        QVERIFY(!fileHoldsPicture());
        storeVisit(2, gallery().people.named("Bo").id);
        gallery().setVisitDays(0);
        QVERIFY(!fileHoldsPicture() && !gallery().pictures.areKept());
    }

    void aCorrectedVisitsPictureObeysTheRuleForWhoseItIsNow() {
        gallery().setKeepsPictures(true);
        storeVisit(1, ada_);
        const GalleryChange rejection = gallery().correct({ada_, "", {}, {1}});
        QVERIFY(!fileHoldsPicture());
        QVERIFY(gallery().undo(rejection));
        QCOMPARE(gallery().pictures.of(1), picture);

        gallery().setStrangerDays(1);
        for (const bool keepsPictures : {true, false}) {
            gallery().setKeepsPictures(keepsPictures);
            storeStranger(5, 12);
            storeVisit(2, {}, 5);
            const GalleryChange naming = gallery().correct({{}, "Ada", {}, {2}, 5});
            QCOMPARE(gallery().pictures.of(2).empty(), !keepsPictures);
            QVERIFY(gallery().undo(naming));
            QCOMPARE(gallery().pictures.of(2), picture);
            QCOMPARE(gallery().strangers.numbers().at(5), 12);
        }
    }

    void soDoesThePictureOfAVisitThatTheWatcherItselfRenames() {
        gallery().setStrangerDays(1);
        storeStranger(5, 1);
        storeVisit(1, {}, 5);
        storeVisit(1, ada_);
        QVERIFY(!fileHoldsPicture());
        gallery().setKeepsPictures(true);
        storeVisit(1, ada_);
        storeVisit(1, {});
        QVERIFY(!fileHoldsPicture());
    }

    void anOverrulingOutlastsTheWatchersNextStore() {
        const std::array print{
            StoredVisit{.id = 1, .person = ada_, .name = {}, .arrived = now_, .left = now_, .isLive = false}};
        gallery().visits.store(print);
        QVERIFY(gallery().visits.during().at(0).isPrint() && gallery().visits.lastSeen().empty());
        const GalleryChange overruling = gallery().overrule(1, true);
        gallery().visits.store(print);
        QVERIFY(gallery().visits.during().at(0).isLive == true && gallery().visits.lastSeen().contains(ada_));
        QVERIFY(gallery().undo(overruling));
        QVERIFY(gallery().visits.during().at(0).isPrint() && gallery().visits.overrulings().empty());
    }

    void aKeptStrangerHasTheSameNumberAfterARestart() {
        gallery().setStrangerDays(1);
        storeStranger(5, 7);
        storeStranger(6, 3);
        storeVisit(1, {}, 5);
        QVERIFY(gallery().visits.during().at(0).strangerNumber == 7);
        StrangerBook book;
        book.adopt(gallery().strangers.all(), gallery().strangers.numbers());
        const auto numberOf = [&](std::int64_t id) { return book.find(id).value_or(StrangerBook::Stranger()).number; };
        QCOMPARE(std::pair(numberOf(5), numberOf(6)), std::pair(7, 3));
        QCOMPARE(numberOf(book.beginVisit({syntheticDescriptors(99)}, {}, now_)), 8);
    }

    void gapsLieBetweenTheTimesInWhichCamerasWereWatched() {
        const auto gapsOf = [&](const std::string& camera, Period period = {}) {
            std::string text;
            for (const auto& [from, to] : gallery().uptimes.gaps(period, camera))
                text += cv::format("%.0f-%.0f ", (now_ - from) / 100, std::abs(now_ - to) / 100);
            return text;
        };
        QCOMPARE(gapsOf(""), "");
        std::int64_t id = 0;
        for (const auto& [camera, from, to] :
             {std::tuple("door", 900, 700), {"door", 698, 600}, {"yard", 800, 500}, {"door", 300, 30}})
            gallery().uptimes.store({{now_ - from, now_ - to}, ++id, camera});
        QCOMPARE(gapsOf(""), "5-3 ");
        QCOMPARE(gapsOf("door"), "6-3 ");
        QCOMPARE(gapsOf("yard"), "5-0 ");
        QCOMPARE(gapsOf("door", {now_ - 400, now_}), "4-3 ");
        QCOMPARE(gapsOf("door", {now_ - 2000, now_}), "20-9 6-3 ");
        gallery().visits.store(std::array{StoredVisit{1, ada_, "", now_ - 1600, now_ - 1500}});
        QCOMPARE(gapsOf("door", {now_ - 2000, now_}), "15-9 6-3 ");
        gallery().setVisitDays(0);
        gallery().setVisitDays(7);
        QVERIFY(gallery().uptimes.cameras().empty());
    }
};

QTEST_GUILESS_MAIN(VisitRecordsTest)
#include "visit_records_test.moc"
