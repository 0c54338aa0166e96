#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/gallery/enrolment/sample_upgrade.h"
#include "vision/gallery/enrolment/transfer.h"
#include "vision/recognition/recognition_models.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

cv::Mat viewOf(Who who, int view) {
    return scene({{who, {300, 190}, 0.7 + 0.05 * view, 3.0 * view}});
}

std::string peopleOf(const Import& found) {
    std::string text;
    for (const Enrolment& person : found.people)
        text += person.name + ' ' + std::to_string(person.samples.size()) + ", ";
    return text;
}

} // namespace

class EnrolmentTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSamplesCropAndPointsGiveItsDescriptorsAgain() {
        const Scratch scratch;
        Gallery gallery(scratch / "g.db", Access::Write);
        const Face face = analyzer().analyse(scene({{Who::Hopper, {300, 190}, 0.9, 20}})).at(0);
        gallery.add(std::array{Enrolment{"Grace", {sampleOf(face, "photo")}}});
        const Sample stored = gallery.people.everyone(true).at(0).samples.at(0);
        QVERIFY(stored.descriptors.size() == 2 && stored.descriptors == face.descriptors);
        Face again;
        again.landmarks = stored.points.value();
        analyzer().run(recognitionAnalysis, Picture(pixelsOf(stored)), again);
        MIEN_AT_MOST(separation(again.descriptors, face.descriptors), 0.3);
    }

    void olderSamplesAreUpgradedInStepsAndNamedMeanwhile() {
        const Scratch scratch;
        std::filesystem::copy_file(MIEN_TEST_DATA "/gallery-v1.db", scratch / "g.db");
        const std::string before = contentsOf(Gallery(scratch / "g.db", Access::Read));
        const Descriptors today = enrolmentOf(Who::Collins).samples.at(0).descriptors;
        GalleryWatcher watcher(scratch / "g.db");
        const int waiting = watcher.refresh()->samplesToUpgrade;
        QVERIFY(waiting >= 2);
        for (int left = waiting; left > 0; --left) {
            QCOMPARE(watcher.state()->samplesToUpgrade, left);
            QCOMPARE(watcher.state()->matcher->identify(today, Strictness::Strict).value().name, "Eileen Collins");
            QCOMPARE(upgradeSamples(analyzer(), watcher, 1), 1);
        }
        QCOMPARE(upgradeSamples(analyzer(), watcher, 1), 0);
        const Gallery gallery(scratch / "g.db", Access::Read);
        QCOMPARE(contentsOf(gallery), before);
        const Descriptors upgraded = gallery.people.everyone(false).at(0).samples.at(0).descriptors;
        const RecognitionModel& best = bestOf(recognitionModels());
        MIEN_AT_MOST(distanceBetween(*findDescriptor(upgraded, best), *findDescriptor(today, best)), 0.5);
    }

    void theBackgroundUpgradePassesOverACropThatCannotBeDecoded() {
        const Scratch scratch;
        Enrolment old = enrolmentOf(Who::Hopper);
        old.samples[0].descriptors.pop_back();
        Gallery(scratch / "g.db", Access::Write).add(std::array{madeUp("Broken", 1), old});
        GalleryWatcher watcher(scratch / "g.db");
        QCOMPARE(watcher.refresh()->samplesToUpgrade, 2);
        const std::jthread upgrading = keepSamplesUpgraded(analyzer(), watcher);
        MIEN_SOON(watcher.state()->samplesToUpgrade == 1);
    }

    void numberedPhotosAreOnePersonOnlyIfTheirFacesAgree() {
        const Scratch scratch;
        for (int view = 0; const char* name : {"Grace_1.jpg", "Grace_0018.jpg", "Grace (2).jpg", "Grace-3.jpg",
                                               "Guest_1.jpg", "Agent 47.jpg", "@eaDir/a.jpg"})
            writePhoto(scratch / name, viewOf(Who::Hopper, view++ % 4));
        for (const char* name : {"Grace_4.jpg", "Guest_2.jpg", "Eileen.jpg"})
            writePhoto(scratch / name, viewOf(Who::Collins, 0));
        writePhoto(scratch / "Eileen_2.jpg", scene(sideBySide(0)));
        const Import found = readImportFolder(scratch.path(), analyzer());
        QCOMPARE(peopleOf(found), "Agent 47 1, Eileen 2, Grace 4, Grace_4 1, Guest_1 1, Guest_2 1, ");
        QVERIFY(found.warnings.empty() && found.skipped.empty() && found.unclear.empty());
    }

    void aGroupPhotoGivesTheFaceThatMatchesOrIsLeftUnclear() {
        const Scratch scratch;
        writePhoto(scratch / "Grace/alone.jpg", portrait(Who::Hopper));
        writePhoto(scratch / "Grace/a group.jpg", scene(sideBySide(0)));
        writePhoto(scratch / "Grace/twins.jpg", scene({{Who::Hopper, {160, 180}}, {Who::Hopper, {480, 180}}}));
        writePhoto(scratch / "Eileen/group.jpg", scene(sideBySide(0)));
        const Import found = readImportFolder(scratch.path(), analyzer());
        QCOMPARE(peopleOf(found), "Grace 2, ");
        QCOMPARE(groupByFace(found.people[0].samples).size(), 1U);
        QCOMPARE(found.unclear.size(), 2U);
        QCOMPARE(found.unclear[0].name, "Eileen");
        MIEN_CONTAINS(found.unclear[1].photo.refusal().what(), "twins.jpg has 2 faces");
    }

    void anotherFaceOrAPoorOneIsWarnedOfByItsFile() {
        const Scratch scratch;
        cv::Mat blurred;
        cv::GaussianBlur(portrait(Who::Collins), blurred, {}, 5);
        writePhoto(scratch / "Eileen/blurred.png", blurred);
        writePhoto(scratch / "Grace/0 wrong.jpg", portrait(Who::Collins));
        for (const int view : {1, 2})
            writePhoto(scratch / ("Grace/" + std::to_string(view) + ".jpg"), viewOf(Who::Hopper, view));
        const Import found = readImportFolder(scratch.path(), analyzer());
        QCOMPARE(found.warnings.size(), 2U);
        MIEN_CONTAINS(found.warnings[0].what(), "blurred.png is small, dark, blurred");
        MIEN_CONTAINS(found.warnings[1].what(), "0 wrong.jpg doesn't look like the one in 1.jpg");
    }

    void aWeakFaceInTheBackgroundIsNoReasonToRefuseAPortrait() {
        struct TwoFaces : FaceDetector {
            ScoreScale scores() const override { return {0.99F, 0.9F, 0.8F, 0.6F, 0.05F}; }
            std::vector<SearchRegion> plan(cv::Size size, int) const override { return {{1, {{}, size}}}; }
            std::vector<Detection> confirm(const Picture&, std::span<const Expected>) const override { return {}; }
            std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion>,
                                          Sensitivity) const override {
                return picture.unturned({}) == cv::Point2f() ? faces : std::vector<Detection>();
            }
            std::vector<Detection> faces;
        };
        const Scratch scratch;
        const std::array photos{writePhoto(scratch / "a.png", portrait(Who::Hopper))};
        Detection subject = analyzer().analyse(portrait(Who::Hopper)).at(0).detection;
        subject.score = 1;
        for (const float score : {0.93F, 0.995F}) {
            auto detector = std::make_unique<TwoFaces>();
            detector->faces = {subject, {{2, 2, 24, 30}, score, {{{8, 12}, {20, 12}, {14, 18}, {9, 24}, {19, 24}}}}};
            Analyzer own;
            own.addDetector("two", std::move(detector));
            std::size_t offered = 0;
            findFacesToEnrol(own, photos, {.detector = "two"},
                             [&](const PhotoResult& photo) { offered = photo.faces.size(); });
            QCOMPARE(offered, score < 0.99F ? 1U : 2U);
        }
    }
};

QTEST_GUILESS_MAIN(EnrolmentTest)
#include "enrolment_test.moc"
