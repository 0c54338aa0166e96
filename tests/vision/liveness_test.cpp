#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/watch/events/announcer.h"
#include "vision/watch/visits/visit_csv.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

/// Ada for three seconds, named from the first frame. `scoreAt` gives each tenth's score, or a negative one for none.
std::vector<WatchEvent> eventsOf(const std::function<float(int)>& scoreAt, const GalleryState* lateState = nullptr) {
    VisitLog log;
    Announcer announcer;
    std::vector<WatchEvent> events;
    for (int tenth = 0; tenth <= 30; ++tenth) {
        Face face;
        face.track = 1;
        face.identity = {1, "Ada"};
        if (scoreAt(tenth) >= 0)
            face.liveness = Liveness{scoreAt(tenth), tenth + 1};
        log.add({face}, tenth / 10.0);
        log.reportOngoing();
        if (tenth == 30)
            log.endAll();
        std::vector<VisitEvent> news = log.takeEvents();
        if (lateState && tenth == 15) {
            GalleryState state = *lateState;
            state.overrulings[news.at(0).visit.id] = true;
            log.follow(state);
        }
        std::ranges::copy(announcer.follow({{SourceKind::Video, "clip"}, log.now(), news, "door"}),
                          std::back_inserter(events));
    }
    return events;
}

/// Each event as its kind, its verdict, and how many are present.
std::string storyOf(const std::vector<WatchEvent>& events) {
    std::string story;
    for (const WatchEvent& event : events) {
        story.append(event.isRecount ? "recount" : WatchEvent::kindNames.at(static_cast<std::size_t>(event.kind)));
        story.append(!event.isPerson ? " " : *event.isPerson ? " person " : " print ");
        story.append(std::to_string(event.present.size())).append(";");
    }
    return story;
}

std::optional<Liveness> livenessIn(const cv::Mat& pixels) {
    return analyzer().analyse(pixels, {.analyses = {Analysis::Liveness}}).at(0).liveness;
}

} // namespace

class LivenessTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anArrivalWaitsForItsVerdictAndAPrintIsNeverPresent() {
        QCOMPARE(storyOf(eventsOf([](int) { return 0.02F; })), "arrived print 0;left print 0;");
        QCOMPARE(storyOf(eventsOf([](int) { return 0.9F; })), "arrived person 1;left person 0;");
        MIEN_CONTAINS(eventsOf([](int) { return 0.02F; }).at(0).json(), "\"live\":false");
    }

    void tooLittleEvidenceCountsAsAVisitAtOnce() {
        for (const float score : {-1.0F, 0.4F}) {
            const std::vector<WatchEvent> events = eventsOf([=](int) { return score; });
            QCOMPARE(storyOf(events), "arrived 1;left 0;");
            MIEN_CONTAINS(events.at(0).json(), "\"live\":null");
        }
        QCOMPARE(eventsOf([](int) { return -1.0F; }).at(0).time, 0.0);
    }

    void theWholeVisitDecidesAndNotAFewFrames() {
        QCOMPARE(storyOf(eventsOf([](int tenth) { return tenth > 25 ? 0.0F : 0.9F; })),
                 "arrived person 1;left person 0;");
        QCOMPARE(storyOf(eventsOf([](int tenth) { return tenth < 5 ? 0.0F : 0.9F; })),
                 "arrived print 0;recount 1;left person 0;");
    }

    void theUsersWordHoldsWhileTheVisitGoesOn() {
        GalleryState state;
        state.people[1] = {1, "Ada"};
        QCOMPARE(storyOf(eventsOf([](int) { return 0.0F; }, &state)), "arrived print 0;recount 1;left person 0;");
    }

    void aPrintIsNoAttendance() {
        std::vector<StoredVisit> visits;
        for (const std::optional<bool> isLive : {std::optional<bool>(), std::optional(true), std::optional(false)})
            visits.push_back(
                {.person = std::ssize(visits) + 1, .name = "A", .arrived = 1e9, .left = 1e9 + 9, .isLive = isLive});
        const std::vector<Attendance> days = attendanceOf(visits);
        QVERIFY(days.size() == 2 && days[0].person + days[1].person == 3);
        const VisitLayout layout{.withPrints = true};
        QVERIFY(layout.row(visits[0]).ends_with(",\n") && layout.row(visits[1]).ends_with(",0\n") &&
                layout.row(visits[2]).ends_with(",1\n"));
    }

    void infraredAndAFaceThatFillsTheFrameAreNotJudged() {
        const Placed collins{Who::Collins, {320, 180}};
        const cv::Mat colour = scene({collins});
        QCOMPARE(livenessIn(colour).has_value(), !noticeOfBasicBuild());
        for (const cv::Vec3f& tint : {cv::Vec3f(1, 1, 1), cv::Vec3f(1, 0.7F, 0.9F)}) {
            cv::Mat infrared;
            cv::transform(colour, infrared, cv::Matx33f::diag(tint) * cv::Matx33f::all(1 / 3.0F));
            QVERIFY(!livenessIn(infrared));
        }
        const cv::Rect2f box = analyzer().analyse(colour, {.analyses = {}}).at(0).detection.box;
        const float side = 1.3F * std::sqrt(box.area());
        QVERIFY(!livenessIn(colour(cv::Rect(boxAround(centreOf(box), {side, side}))).clone()));
    }

    void aTrackIsJudgedFromItsThirdFrame() {
        const std::vector<FrameResult> results = analyseScript(
            [](int) {
                return std::vector<Placed>{{Who::Collins, {320, 180}}};
            },
            4, {.analyses = {Analysis::Liveness}});
        for (std::size_t frame = 0; frame < results.size(); ++frame)
            QCOMPARE(results[frame].faces.at(0).liveness.value_or(Liveness()).isJudged(),
                     frame >= 2 && !noticeOfBasicBuild());
    }
};

QTEST_GUILESS_MAIN(LivenessTest)
#include "liveness_test.moc"
