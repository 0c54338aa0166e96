#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/faces/smoothing.h"
#include "vision/tracking/search_planner.h"
#include "vision/tracking/track_memory.h"

#include <set>

using namespace mien;
using namespace mien::test;

namespace {

Detection at(float x, float score = 1) {
    return {{x, 100, 100, 100}, score};
}

/// The ids of the tracklets that are shown after the frame, from left to right.
std::vector<int> step(Tracker& tracker, int frame, const std::vector<Detection>& detections) {
    tracker.advanceTo(frame / 30.0);
    tracker.update(detections, analyzer().detector().scores());
    std::vector<Tracker::Tracklet> tracks = tracker.tracklets();
    std::ranges::sort(tracks, {}, [](const Tracker::Tracklet& track) { return track.detection.box.x; });
    std::vector<int> ids;
    for (const Tracker::Tracklet& track : tracks)
        if (track.inView && track.confirmed)
            ids.push_back(track.id);
    return ids;
}

/// Feeds TrackMemory one face at a time, with made-up results.
struct Story {
    Face next(const Descriptors& descriptor, float yaw = 0, bool mayBeSomeoneElse = false, float years = 30) {
        Sighting sighting{{}, 1, {}, mayBeSomeoneElse};
        sighting.face.descriptors = descriptor;
        sighting.face.quality = {150, 0.6F, 120};
        sighting.face.pose.yaw = yaw;
        sighting.face.ageGender = {years, 0.5F};
        return memory.update({sighting}, seconds += 0.1, analyses, matcher, Strictness::Balanced).front();
    }

    const Descriptors ada = syntheticDescriptors(1);
    const Descriptors stranger = syntheticDescriptors(2);
    std::shared_ptr<const Matcher> matcher = matcherFor({{"Ada", {{ada}}}});
    Analyses analyses{Analysis::Recognition, Analysis::AgeGender};
    TrackMemory memory;
    double seconds = 0;
};

} // namespace

class TrackerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void movingFacesKeepTheirTracksThroughAGap() {
        Tracker tracker;
        for (int frame = 0; frame < 60; ++frame) {
            const float x = 8.0F * static_cast<float>(frame);
            if (frame >= 30 && frame < 38)
                QCOMPARE(step(tracker, frame, {at(900)}), std::vector{2});
            else
                QCOMPARE(step(tracker, frame, {at(x), at(900)}), (std::vector{1, 2}));
        }
    }

    void aLongAbsenceOrAStepBackStartsANewTrack() {
        Tracker tracker;
        QCOMPARE(step(tracker, 0, {at(0)}), std::vector{1});
        QCOMPARE(step(tracker, 40, {at(0)}), std::vector{2});
        QCOMPARE(step(tracker, 5, {at(0)}), std::vector{3});
    }

    void aWeakFlickerIsNeverShownButAWeakMomentIsBridged() {
        Tracker tracker;
        step(tracker, 0, {at(0)});
        QCOMPARE(step(tracker, 1, {at(0, 0.7F), at(500, 0.92F)}), std::vector{1});
        QCOMPARE(step(tracker, 2, {at(0), at(500, 0.7F)}), std::vector{1});
    }

    void smoothingDampsJitterWithoutLag() {
        cv::RNG random(1);
        cv::Rect2f shown = at(0).box;
        double rawMovement = 0;
        double shownMovement = 0;
        float last = 0;
        for (int frame = 0; frame < 300; ++frame) {
            const auto x = static_cast<float>(random.gaussian(0.8));
            const cv::Rect2f next = smoothed(shown, at(x).box, 1 / 30.0);
            rawMovement += std::abs(x - std::exchange(last, x));
            shownMovement += std::abs(next.x - std::exchange(shown, next).x);
        }
        MIEN_AT_MOST(shownMovement, rawMovement / 3);
        for (const float speed : {0.5F, 3.0F, 8.0F, 40.0F}) {
            for (int frame = 0; frame < 30; ++frame) {
                shown = smoothed(shown, at(last += speed).box, 1 / 30.0);
                MIEN_AT_MOST(std::abs(shown.x - last), 2.5);
            }
        }
    }

    void aPictureThatChangesIsSearchedWholeInEverySweep() {
        const cv::Mat still = scene({}, {1280, 720});
        const SearchPolicy policy({.minFace = 40}, analyzer(), still.size(), Medium::Video);
        const std::size_t tiles = policy.detector->plan(still.size(), 40).size();
        SearchPlanner planner;
        QCOMPARE(planner.plan(still, 0, policy).size(), tiles);
        std::map<std::tuple<float, int, int>, int> lastSearched;
        std::size_t searched = 0;
        for (int frame = 1; frame <= 60; ++frame) {
            for (const SearchRegion& tile :
                 planner.plan(still + cv::Scalar::all(frame % 2 * 15), frame / 30.0, policy)) {
                MIEN_AT_MOST(frame - std::exchange(lastSearched[{tile.scale, tile.part.x, tile.part.y}], frame), 4);
                ++searched;
            }
        }
        QCOMPARE(lastSearched.size(), tiles);
        MIEN_AT_MOST(searched, 20 * tiles);
        QCOMPARE(planner.plan(still * 3, 61 / 30.0, policy).size(), tiles);
    }

    void aFaceThatEntersInProfileIsNamedOnceItTurns() {
        Story story;
        QVERIFY(!story.next(story.ada, 70, true).identity);
        const Face turned = story.next(story.ada, 10);
        QCOMPARE(turned.identity.value().name, "Ada");
        QCOMPARE(turned.track, 1);
        QCOMPARE(story.next(story.ada, 70).identity.value().name, "Ada");
    }

    void anotherFaceInTheSameBoxNeverBearsTheName() {
        for (const bool abruptly : {true, false}) {
            for (const float yaw : {0.0F, 70.0F}) {
                Story story;
                QVERIFY(story.next(story.ada).identity);
                QVERIFY(!story.next(story.stranger, yaw, abruptly).identity);
                QVERIFY(!story.next(story.stranger).identity);
                QCOMPARE(story.next(story.stranger).track, 2);
                const Face back = story.next(story.ada, 0, true);
                QCOMPARE(back.track, 1);
                QVERIFY(back.identity);
            }
        }
    }

    void nobodyInheritsAnEstimateWhetherOrNotTheirFaceCanBeRecognised() {
        // The yaws before and after the cut; at 70 degrees a face is too turned to be named.
        for (const auto& [before, after] : {std::pair(0.F, 0.F), {0.F, 70.F}, {70.F, 0.F}, {70.F, 70.F}}) {
            for (const bool names : {true, false}) {
                Story story;
                story.analyses.set(Analysis::Recognition, names);
                const auto face = [&](const Descriptors& who) { return names ? who : Descriptors(); };
                for (int i = 0; i < 20; ++i)
                    story.next(face(story.ada), before, i == 0, 30);
                QCOMPARE(story.next(face(story.stranger), after, true, 70).ageGender.value().years, 70);
                QCOMPARE(story.next(face(story.stranger), after, false, 70).ageGender.value().years, 70);
                QCOMPARE(story.next(face(story.ada), before, true, 30).ageGender.value().years, 30);
            }
        }
    }

    void anEstimateSurvivesAGrimaceOfSomeoneWhoIsRecognised() {
        Story story;
        for (int i = 0; i < 20; ++i)
            story.next(story.ada);
        MIEN_AT_MOST(story.next(story.ada, 0, true, 50).ageGender.value().years, 31);
    }

    void aRemovedPersonLosesTheirNameAtOnce() {
        Story story;
        QVERIFY(story.next(story.ada).identity);
        story.matcher = nullptr;
        QVERIFY(!story.next(story.ada, 70).identity);
    }

    void noisyAgesSettle() {
        Story story;
        float last = 0;
        for (int i = 0; i < 60; ++i) {
            const float years = story.next(story.ada, 0, false, i % 2 == 0 ? 25 : 35).ageGender.value().years;
            if (i > 30)
                MIEN_AT_MOST(std::abs(years - last), 0.1);
            last = years;
        }
        MIEN_AT_MOST(std::abs(last - 30), 0.5);
    }
};

QTEST_GUILESS_MAIN(TrackerTest)
#include "tracker_test.moc"
