#include "models/networks.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/faces/network_input.h"
#include "vision/faces/pose.h"
#include "vision/faces/quality.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

Face onlyFace(const cv::Mat& pixels, const Analyzer& with = analyzer()) {
    const std::vector<Face> faces = with.analyse(pixels);
    if (faces.size() != 1)
        throw std::runtime_error("found " + std::to_string(faces.size()) + " faces, not one");
    return faces.front();
}

} // namespace

class DetectorTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPortraitIsAnalysed() {
        const Face face = onlyFace(portrait(Who::Collins));
        const Landmarks& points = face.landmarks.value();
        // Model-labelled positions of her pupils.
        MIEN_AT_MOST(cv::norm(leftEye(points) - cv::Point2f(139, 101)), 3);
        MIEN_AT_MOST(cv::norm(rightEye(points) - cv::Point2f(182, 104)), 3);
        QVERIFY(face.detection.box.contains(points[30]));
        QVERIFY(face.detection.box.height > face.detection.box.width);
        QVERIFY(face.ageGender->female > 0.5F);
        QVERIFY(face.ageGender->years + 10 < onlyFace(portrait(Who::Hopper)).ageGender->years);
        QCOMPARE(without(analyzer().fields(), Analysis::Mesh).back().classes.at(likeliest(face.expressions)), "happy");
        QCOMPARE(flawForEnrolling(face), Flaw::None);
    }

    void facesAreFoundAtEverySizeAndPlace() {
        cv::RNG random(1);
        for (int round = 0; round < 30; ++round) {
            const Placed placed{static_cast<Who>(round % 2),
                                {random.uniform(150.F, 1150.F), random.uniform(250.F, 600.F)},
                                random.uniform(0.3, 1.8)};
            const std::vector<Face> faces = analyzer().analyse(scene({placed}, {1301, 703}), {.analyses = {}});
            QVERIFY2(faceAt(faces, faceOf(placed)), qPrintable(QString::number(round)));
            QVERIFY(!faces.front().landmarks && faces.front().descriptors.empty());
        }
    }

    void tilesCoverEveryCellOfALevelOnce() {
        for (const cv::Size size : {cv::Size(12, 12), cv::Size(1281, 97), cv::Size(700, 1500)}) {
            cv::Mat_<int> seen(size / 2 + cv::Size(4, 4), 0);
            for (const SearchRegion& tile : analyzer().detector().plan(size, 12))
                if (tile.scale == 1)
                    seen(cv::Rect((tile.part.tl() + cv::Point(3, 3)) / 2, (tile.part.size() - cv::Size(10, 10)) / 2)) +=
                        1;
            const cv::Rect inner({}, size / 2 - cv::Size(3, 3));
            QCOMPARE(cv::countNonZero(seen(inner) != 1), 0);
        }
    }

    void smallerFacesThanAskedForAreLeft() {
        const cv::Mat pixels = scene({{Who::Collins, {100, 180}, 0.25}, {Who::Hopper, {400, 180}, 0.9}});
        QCOMPARE(analyzer().analyse(pixels, {.minFace = 20}).size(), 2U);
        QCOMPARE(analyzer().analyse(pixels, {.minFace = 90}).size(), 1U);
    }

    void picturesWithoutFacesGiveNone() {
        for (const cv::Size size : {cv::Size(1, 1), cv::Size(5, 400), cv::Size(40'000, 20), cv::Size(320, 240)}) {
            cv::Mat noise(size, CV_8UC3);
            cv::RNG(2).fill(noise, cv::RNG::UNIFORM, 0, 256);
            QVERIFY(analyzer().analyse(noise).empty());
        }
        MIEN_CONTAINS(errorOf([] { analyzer().analyse(cv::Mat(9, 9, CV_32F)); }), "8-bit");
    }

    void aTightCropIsTheSameFace() {
        for (const Who who : {Who::Collins, Who::Hopper}) {
            const Face whole = onlyFace(portrait(who));
            const Face tight = onlyFace(portrait(who)(whole.detection.box));
            MIEN_AT_MOST(distanceBetween(primaryOf(whole.descriptors), primaryOf(tight.descriptors)), 0.45);
        }
    }

    void bothDetectorsFindEveryTightCropThatMtcnnFinds() {
        cv::RNG random(5);
        int found = 0;
        for (const Who who : {Who::Collins, Who::Hopper}) {
            const cv::Rect2f box = onlyFace(portrait(who)).detection.box;
            for (int round = 0; round < 60; ++round) {
                const float side = box.height * random.uniform(0.7F, 1.05F);
                const cv::Point2f shift(random.uniform(-0.08F, 0.08F), random.uniform(-0.08F, 0.08F));
                cv::Mat crop = Picture(portrait(who)).crop({centreOf(box) + shift * side, side, 0}, 48);
                cv::cvtColor(crop, crop, cv::COLOR_BGR2GRAY);
                cv::cvtColor(crop, crop, cv::COLOR_GRAY2BGR);
                if (analyzer().analyse(crop, {.analyses = {}, .detector = "mtcnn"}).empty())
                    continue;
                ++found;
                QVERIFY(!analyzer().analyse(crop, {.analyses = {}}).empty());
            }
        }
        QVERIFY(found > 60);
    }

    void aLeaningFaceKeepsItsDescriptorAndGivesItsRoll() {
        const Face level = onlyFace(scene({{Who::Hopper, {320, 190}}}));
        for (const double degrees : {-25.0, 20.0}) {
            const Face leaning = onlyFace(scene({{Who::Hopper, {320, 190}, 0.8, degrees}}));
            MIEN_AT_MOST(std::abs(leaning.pose.roll - level.pose.roll - degrees), 3);
            MIEN_AT_MOST(distanceBetween(primaryOf(level.descriptors), primaryOf(leaning.descriptors)), 0.25);
        }
        QVERIFY(distanceBetween(primaryOf(level.descriptors), primaryOf(onlyFace(portrait(Who::Collins)).descriptors)) >
                0.6F);
    }

    void aFaceIsFoundAndDescribedWhicheverWayUpItLies() {
        for (const char* detector : {"mtcnn", "yunet", "both"}) {
            for (const Who who : {Who::Collins, Who::Hopper}) {
                const Face upright = onlyFace(portrait(who));
                for (const int turn : {cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_COUNTERCLOCKWISE}) {
                    cv::Mat turned;
                    cv::rotate(portrait(who), turned, turn);
                    const std::vector<Face> faces = analyzer().analyse(turned, {.detector = detector});
                    QCOMPARE(faces.size(), 1U);
                    MIEN_AT_MOST(
                        std::abs(std::remainder(faces[0].pose.roll - upright.pose.roll - 90.0 * (turn + 1), 360)), 3);
                    MIEN_AT_MOST(separation(faces[0].descriptors, upright.descriptors), 0.5);
                }
            }
        }
    }

    void yuNetFindsAFaceOfAnySizeAcrossTheEdgesOfItsTiles() {
        if (noticeOfBasicBuild())
            QSKIP("This build has no YuNet.");
        const FaceDetector& yunet = analyzer().detector("yunet");
        const cv::Size size(1500, 900);
        const std::vector<SearchRegion> tiles = yunet.plan(size, 20);
        for (const double scale : {0.3, 0.8, 1.3, 4.0}) {
            for (const int beyond : {-60, -20, 0, 30}) {
                Placed placed{Who::Collins, {}, scale};
                placed.centre = cv::Point2f(tiles[0].part.br() + cv::Point(beyond, beyond)) - faceOf(placed);
                const std::vector<Detection> found =
                    yunet.search(Picture(scene({placed}, size)), tiles, Sensitivity::Usual);
                QCOMPARE(found.size(), 1U);
                MIEN_AT_MOST(cv::norm(centreOf(found[0].box) - faceOf(placed)), 0.2 * found[0].box.height);
            }
        }
        for (const cv::Size vast : {cv::Size(20'000, 12'500), cv::Size(1'000'000, 250)})
            for (const SearchRegion& tile : yunet.plan(vast, 12))
                MIEN_AT_MOST(tile.part.area(), 768 * 768);
    }

    void poseFollowsTheNose() {
        const Landmarks frontal = onlyFace(portrait(Who::Hopper)).landmarks.value();
        const auto withNoseMoved = [&](cv::Point2f move) {
            Landmarks points = frontal;
            for (int i = 28; i <= 35; ++i)
                points[i] += move;
            return estimatePose(points);
        };
        QVERIFY(withNoseMoved({10, 0}).yaw > estimatePose(frontal).yaw + 8);
        QVERIFY(withNoseMoved({0, -10}).pitch > estimatePose(frontal).pitch + 8);
    }

    void poorViewsAreRecognisedAsSuch() {
        cv::Mat blurred;
        cv::GaussianBlur(portrait(Who::Collins), blurred, {}, 5);
        QCOMPARE(flawForNaming(onlyFace(blurred)), Flaw::Blurred);
        QCOMPARE(flawForNaming(onlyFace(scene({{Who::Collins, {300, 180}, 0.22}}))), Flaw::TooSmall);
        QCOMPARE(flawForEnrolling(onlyFace(portrait(Who::Collins) * 0.2)), Flaw::TooDark);
    }

    void landmarksStayOnAFaceAtAnyBlur() {
        for (const Who who : {Who::Collins, Who::Hopper}) {
            const Landmarks sharp = onlyFace(portrait(who)).landmarks.value();
            for (int blur = 1; blur <= 6; ++blur) {
                cv::Mat blurred;
                cv::GaussianBlur(portrait(who), blurred, {}, blur);
                for (const Face& face : analyzer().analyse(blurred, {.minFace = 60}))
                    MIEN_AT_MOST(cv::norm(face.landmarks.value(), sharp) / std::sqrt(68),
                                 0.15 * face.detection.box.height);
            }
        }
    }

    void reducedPrecisionStaysNearTheFloatPath() {
        const Analyzer exact({.precision = Precision::Float});
        cv::RNG random(3);
        std::array<double, 3> worst{};
        for (int round = 0; round < 24; ++round) {
            const Placed placed{
                static_cast<Who>(round % 2), {320, 200}, random.uniform(0.4, 1.2), random.uniform(-20., 20.)};
            const Picture picture(scene({placed}) * random.uniform(0.4, 1.2));
            const Face found = onlyFace(picture.pixels(), exact);
            Face reduced = found;
            for (const FaceAnalysis* analysis : faceAnalyses)
                analyzer().run(*analysis, picture, reduced);
            worst[0] = std::max<double>(worst[0],
                                        distanceBetween(primaryOf(found.descriptors), primaryOf(reduced.descriptors)));
            worst[1] = std::max<double>({worst[1], cv::norm(found.expressions, reduced.expressions, cv::NORM_INF),
                                         std::abs(found.ageGender->female - reduced.ageGender->female)});

            Workspace workspace;
            const FeatureMap input =
                normalised(picture.crop(levelSquare(*found.landmarks, 1.25F), 112), DenseNet::format, workspace);
            for (const auto network : {&Networks::landmarks, &Networks::tinyLandmarks}) {
                const FeatureMap a = (exact.networks().*network)->forward(input, workspace);
                const FeatureMap b = (analyzer().networks().*network)->forward(input, workspace);
                for (int i = 0; i < a.channels; i += 2)
                    worst[2] = std::max<double>(worst[2],
                                                112 * std::hypot(a.data[i] - b.data[i], a.data[i + 1] - b.data[i + 1]));
            }
        }
        qInfo("descriptors %.4f, probabilities %.4f, landmarks %.3f px", worst[0], worst[1], worst[2]);
        MIEN_AT_MOST(worst[0], 0.01);
        MIEN_AT_MOST(worst[1], 0.01);
        MIEN_AT_MOST(worst[2], 0.2);
    }

    void aPairFollowsAFaceThatOnlyItsSecondSees() {
        struct Blind : FaceDetector {
            ScoreScale scores() const override { return {0.9F, 0.7F, 0.5F, 0.3F, 0.1F}; }
            std::vector<SearchRegion> plan(cv::Size, int) const override { return {}; }
            std::vector<Detection> search(const Picture&, std::span<const SearchRegion>, Sensitivity) const override {
                return {};
            }
            std::vector<Detection> confirm(const Picture&, std::span<const Expected>) const override { return {}; }
        } const leader;
        const auto pair = makePairedDetector(leader, analyzer().detector("mtcnn"));
        const Picture picture(portrait(Who::Collins));
        const cv::Rect2f box = pair->search(picture, pair->plan(picture.size(), 60), Sensitivity::Usual).at(0).box;
        const std::array known{FaceDetector::Expected{box, true}};
        const Detection again = pair->confirm(picture, known).at(0);
        QVERIFY(again.score >= pair->scores().face && again.box.contains(cv::Point2f(160, 120)));
        QVERIFY(pair->confirm(Picture(scene({})), known).empty());
    }

    void moreFacesThanTheLimitAreRefused() {
        requireFewEnough(std::vector<Detection>(1000));
        MIEN_CONTAINS(errorOf([] { requireFewEnough(std::vector<Detection>(1001)); }), "limit of 1000 faces");
    }
};

QTEST_GUILESS_MAIN(DetectorTest)
#include "detector_test.moc"
