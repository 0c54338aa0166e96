#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/tracking/search_planner.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

/// A dim room, with a sensor's noise.
cv::Mat noisyScene(const std::vector<Placed>& portraits, double brightness, cv::RNG& random) {
    cv::Mat noise(360, 640, CV_16SC3);
    random.fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(4));
    cv::Mat pixels;
    cv::add(scene(portraits) * brightness, noise, pixels, cv::noArray(), CV_8U);
    return pixels;
}

int areaSearchedInAnEmptyRoom(const AnalysisSettings& settings) {
    cv::RNG random(1);
    SearchPlanner planner;
    const SearchPolicy policy(settings, analyzer(), {640, 360}, Medium::Video);
    int area = 0;
    for (int frame = 0; frame < 60; ++frame)
        for (const SearchRegion& region : planner.plan(noisyScene({}, 1, random), frame / 30.0, policy))
            area += frame > 0 && region.view == View() ? region.part.area() : 0;
    return area;
}

} // namespace

/// What a video leaves out to save time, and that nothing is lost by it.
class ThinningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anEmptyRoomIsSearchedOnlyWhenHidingOrAskedTo() {
        QCOMPARE(areaSearchedInAnEmptyRoom({}), 0);
        QVERIFY(areaSearchedInAnEmptyRoom({.everyFrame = true}) > 59 * 50'000);
        QVERIFY(areaSearchedInAnEmptyRoom({.forHiding = true}) > 59 * 50'000);
    }

    void aNewcomerIsFoundWithin200Milliseconds() {
        cv::RNG random(2);
        for (int round = 0; round < 16; ++round) {
            const int arrival = random.uniform(5, 14);
            const double brightness = random.uniform(0.45, 1.0);
            const Placed newcomer{static_cast<Who>(round % 2),
                                  {random.uniform(60.F, 580.F), random.uniform(110.F, 320.F)},
                                  random.uniform(0.3, 0.7)};
            std::vector<Face> last;
            Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll,
                              [&](FrameResult result) { last = std::move(result.faces); });
            for (int frame = 0; frame <= arrival + 6; ++frame)
                pipeline.submit(
                    {noisyScene(frame < arrival ? std::vector<Placed>() : std::vector{newcomer}, brightness, random),
                     frame / 30.0},
                    {.analyses = {}, .detector = round % 4 == 3 ? "yunet" : "mtcnn"});
            pipeline.drain();
            QVERIFY2(faceAt(last, faceOf(newcomer)), qPrintable(QString::number(round)));
        }
    }

    void aFaceThatFadesInIsFoundBeforeTheNextWholeSweep() {
        std::vector<Face> last;
        Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll,
                          [&](FrameResult result) { last = std::move(result.faces); });
        for (int frame = 0; frame <= 60; ++frame)
            pipeline.submit(
                {scene({}) * (1 - frame / 60.0) + scene({{Who::Collins, {300, 200}}}) * (frame / 60.0), frame / 30.0},
                {.analyses = {}});
        pipeline.drain();
        QCOMPARE(last.size(), 1U);
    }

    void carriedLandmarksStayOnAMovingFace() {
        const auto gliding = [](int frame) {
            const auto time = static_cast<float>(frame);
            return std::vector<Placed>{
                {Who::Hopper, {200 + 2.5F * time, 190 + 20 * std::sin(time / 6)}, 0.8 + 0.002 * frame, 0.2 * frame}};
        };
        const auto usual = analyseScript(gliding, 50, {.analyses = {Analysis::Landmarks}});
        const auto thorough = analyseScript(gliding, 50, {.analyses = {Analysis::Landmarks}, .everyFrame = true});
        for (std::size_t i = 0; i < usual.size(); ++i)
            for (const std::size_t point : {8, 30, 36, 45})
                MIEN_AT_MOST(cv::norm(usual[i].faces.at(0).landmarks.value()[point] -
                                      thorough[i].faces.at(0).landmarks.value()[point]),
                             2);
    }

    void alternatingSidesGivesTheSameNamesAndNearlyTheSameDistances() {
        AnalysisSettings settings{.everyFrame = true, .describesBothSides = true, .matcher = matcherOf({Who::Hopper})};
        const auto both = analyseScript(sideBySide, 40, settings);
        settings.describesBothSides = false;
        const auto alternating = analyseScript(sideBySide, 40, settings);
        std::set<Sides> used;
        for (std::size_t i = 0; i < both.size(); ++i) {
            const Face* expected = faceAt(both[i].faces, faceOf(sideBySide(static_cast<int>(i))[1]));
            const Face* face = faceAt(alternating[i].faces, faceOf(sideBySide(static_cast<int>(i))[1]));
            QVERIFY(face && expected && expected->sides == Sides::Both);
            used.insert(face->sides);
            QCOMPARE(face->track, expected->track);
            QCOMPARE(face->identity.value().name, expected->identity.value().name);
            MIEN_AT_MOST(std::abs(face->identity.value().distance - expected->identity.value().distance), 0.02);
        }
        QCOMPARE(used.size(), 3U);
    }

    void resamplingMatchesOpenCv() {
        cv::RNG random(3);
        for (int round = 0; round < 400; ++round) {
            cv::Mat pixels(random.uniform(1, 60), random.uniform(1, 60), CV_8UC3);
            random.fill(pixels, cv::RNG::UNIFORM, 0, 256);
            // On OpenCV's own grid of 1/32 pixel, so that it doesn't round.
            const auto fraction = [&](int reach) {
                return static_cast<float>(random.uniform(-32 * reach, 32 * reach)) / 32;
            };
            const cv::Point2f first(20 + fraction(30), 20 + fraction(30));
            const cv::Point2f step(fraction(2), round % 2 == 0 ? 0 : fraction(2));
            const cv::Size size(random.uniform(1, 50), random.uniform(1, 50));
            const bool isBlack = round % 3 == 0;
            cv::Mat expected;
            cv::warpAffine(pixels, expected, cv::Matx23f(step.x, -step.y, first.x, step.y, step.x, first.y), size,
                           cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                           isBlack ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE);
            MIEN_AT_MOST(cv::norm(resample(pixels, first, step, size, isBlack ? Border::Black : Border::Repeated),
                                  expected, cv::NORM_INF),
                         1);
        }
    }
};

QTEST_GUILESS_MAIN(ThinningTest)
#include "thinning_test.moc"
