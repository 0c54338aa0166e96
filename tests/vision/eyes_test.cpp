#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/analysis/blinks.h"
#include "vision/gallery/enrolment/guided_enrolment.h"
#include "vision/watch/events/announcer.h"
#include "vision/watch/visits/visit_csv.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

const AnalysisSettings withEyes{.analyses = Analyses::usual().set(Analysis::Eyes)};

/// Openness over time, from levels that each last some seconds.
int blinksIn(const std::vector<std::pair<float, double>>& levels, double rate, cv::RNG& random) {
    BlinkFinder finder;
    int count = 0;
    for (const auto& [level, seconds] : levels)
        for (int frame = 0; frame < std::max(cvRound(seconds * rate), 1); ++frame)
            count += finder.add(level + random.uniform(-0.012F, 0.012F), 1 / rate) ? 1 : 0;
    return count;
}

cv::Mat closeUp() {
    return scene({{Who::Collins, {320, 330}, 1.7}});
}

std::vector<FrameResult> analyseFrames(int count, const std::function<cv::Mat(int)>& picture) {
    std::vector<FrameResult> results;
    Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll,
                      [&](FrameResult result) { results.push_back(std::move(result)); });
    for (int frame = 0; frame < count; ++frame)
        pipeline.submit({picture(frame), frame / 30.0}, withEyes);
    pipeline.drain();
    return results;
}

} // namespace

class EyesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyABriefDipIsABlink() {
        cv::RNG random(1);
        for (int round = 0; round < 300; ++round) {
            const float open = random.uniform(0.22F, 0.5F);
            const double rate = random.uniform(10.0, 60.0);
            const double brief = random.uniform(0.03, 0.35);
            const auto count = [&](const std::vector<std::pair<float, double>>& levels) {
                return blinksIn(levels, rate, random);
            };
            QCOMPARE(count({{open, 1}, {0.1F, brief}, {open, 0.6}, {open * 0.55F, brief}, {open, 1}}), 2);
            QCOMPARE(count({{0.5F, 1}, {0.08F, 0.1}, {0.25F, 2}}), 1);
            QCOMPARE(count({{open, 5}}), 0);
            QCOMPARE(count({{open, 1}, {open * 0.6F, 1.5}, {open, 1}}), 0); // a smile
            QCOMPARE(count({{open, 1}, {0.1F, 2}, {open, 1}}), 0);
            QCOMPARE(count({{open, 1}, {open * 1.3F, brief}, {open, 1}}), 0);
            QCOMPARE(count({{0.14F, 1}, {0.07F, brief}, {0.14F, 1}}), 0);
        }
    }

    void aDipBeforeAGapIsNoBlink() {
        BlinkFinder finder;
        for (const float openness : {0.35F, 0.35F, 0.35F, 0.35F, 0.1F})
            QVERIFY(!finder.add(openness, 0.03));
        QVERIFY(!finder.add(0.35F, 2));
    }

    void openAndShutEyesAreToldApart() {
        const Face face = analyzer().analyse(closeUp(), withEyes).at(0);
        const Eyes eyes = face.eyes.value();
        QVERIFY(eyes.areOpen && !eyes.blinks);
        MIEN_AT_MOST(cv::norm(eyes.shapes[0].iris - leftEye(*face.landmarks)), eyes.shapes[0].irisRadius);
        MIEN_AT_MOST(cv::norm(eyes.shapes[1].iris - rightEye(*face.landmarks)), eyes.shapes[1].irisRadius);
        QVERIFY(!analyzer().analyse(withEyesShut(closeUp()), withEyes).at(0).eyes.value().areOpen);
        QVERIFY(!analyzer().analyse(closeUp()).at(0).eyes);
    }

    void theGazeFollowsTheIrises() {
        const Eyes ahead = analyzer().analyse(closeUp(), withEyes).at(0).eyes.value();
        for (const int way : {-1, 1}) {
            cv::Mat pixels = closeUp();
            for (const Eyes::Shape& eye : ahead.shapes) {
                cv::Mat inside = cv::Mat::zeros(pixels.size(), CV_8U);
                cv::fillConvexPoly(inside, std::vector<cv::Point>(eye.outline.begin(), eye.outline.end()), 255);
                cv::Mat painted(pixels.size(), CV_8UC3, cv::Scalar::all(205));
                cv::circle(painted, cv::Point(eye.iris) + cv::Point(way * cvRound(eye.irisRadius), 0),
                           cvRound(eye.irisRadius), cv::Scalar::all(35), cv::FILLED, cv::LINE_AA);
                painted.copyTo(pixels, inside);
            }
            QVERIFY((analyzer().analyse(pixels, withEyes).at(0).eyes.value().gaze.x - ahead.gaze.x) *
                        static_cast<float>(way) >
                    0.05F);
        }
    }

    void aFaceTooSmallToJudgeSaysNothing() {
        QVERIFY(!analyzer().analyse(scene({{Who::Collins, {320, 180}, 0.4}}), withEyes).at(0).eyes);
    }

    void aBlinkOfOneFrameReachesTheVisitAndItsEvents() {
        const cv::Mat open = closeUp();
        const cv::Mat shut = withEyesShut(open);
        const auto results = analyseFrames(70, [&](int frame) { return frame == 45 || frame == 60 ? shut : open; });
        VisitLog log;
        for (const FrameResult& result : results) {
            QCOMPARE(result.faces.at(0).eyes.value().blinks, (result.index > 45 ? 1 : 0) + (result.index > 60 ? 1 : 0));
            log.add(result.faces, result.frame.seconds);
        }
        log.endAll();
        const std::vector<VisitEvent> events = log.takeEvents();
        const std::vector<WatchEvent> told = Announcer().follow({{SourceKind::Video, "door.mp4"}, 3, events, "door"});
        QCOMPARE(told.size(), 2U);
        MIEN_CONTAINS(told[0].json(), "\"blinked\":false");
        MIEN_CONTAINS(told[1].json(), "\"blinked\":true");
        QVERIFY((VisitLayout{.withBlinks = true}.row(events.back().visit).ends_with(",1\n")));
    }

    void aWavedPrintNeverBlinks() {
        const auto results = analyseFrames(90, [](int frame) {
            const float wave = std::sin(static_cast<float>(frame) / 4);
            return scene({{Who::Hopper, {320 + 60 * wave, 240}, 1.2 + 0.1 * wave, 12 * wave}});
        });
        QCOMPARE(results.back().faces.at(0).eyes.value().blinks, 0);
    }

    void whetherAVisitBlinkedIsStored() {
        const Scratch scratch;
        Gallery gallery(scratch / "gallery.db", Access::Write);
        gallery.setVisitDays(1);
        const auto now = static_cast<double>(std::time(nullptr));
        const std::array<std::optional<bool>, 3> answers{std::nullopt, false, true};
        for (std::int64_t id = 1; const std::optional<bool> answer : answers)
            gallery.visits.store(std::array{
                StoredVisit{.id = id++, .person = {}, .name = {}, .arrived = now, .left = now, .blinked = answer}});
        QVERIFY(std::ranges::equal(gallery.visits.during(), answers, {}, &StoredVisit::blinked));
    }

    void guidedEnrolmentWaitsForOpenEyesButNotForEver() {
        std::vector<Face> open = analyzer().analyse(closeUp(), withEyes);
        std::vector<Face> shut = open;
        shut.at(0).eyes->areOpen = false;
        shut.at(0).quality.sharpness += 1;
        GuidedEnrolment guide;
        QVERIFY(guide.add(shut, 0) == Prompt::LookAhead);
        QVERIFY(guide.add(shut, 1) == Prompt::OpenEyes);
        QVERIFY(guide.views().empty());
        guide.add(shut, GuidedEnrolment::shutEyesSeconds + 0.1);
        QCOMPARE(guide.views().size(), 1U);
        guide.add(open, 5);
        guide.add(shut, 5.1);
        QVERIFY(guide.views().at(0).eyes->areOpen);
    }
};

QTEST_GUILESS_MAIN(EyesTest)
#include "eyes_test.moc"
