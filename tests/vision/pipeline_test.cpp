#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/base/opencv_geometry.h"
#include "vision/pipeline/analyse.h"
#include "vision/recognition/naming.h"
#include "vision/tracking/follower.h"

#include <future>
#include <set>

using namespace mien;
using namespace mien::test;

namespace {

std::vector<float> numbersOf(const std::vector<FrameResult>& results) {
    std::vector<float> numbers;
    for (const FrameResult& result : results)
        for (const Face& face : result.faces)
            numbers.insert(numbers.end(),
                           {face.detection.box.x, static_cast<float>(face.track.value()), face.landmarks.value()[8].y,
                            face.descriptors.at(0).values()[5], face.ageGender.value().years, face.expressions.at(0)});
    return numbers;
}

/// Takes every white square for a face, with scores that are nothing like MTCNN's.
class SquareDetector : public FaceDetector {
public:
    ScoreScale scores() const override { return {50, 40, 30, 20, 5}; }
    std::vector<SearchRegion> plan(cv::Size picture, int /*minFace*/) const override { return {{1, {{}, picture}}}; }
    std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion> regions,
                                  Sensitivity) const override {
        return regions.empty() ? std::vector<Detection>() : find(picture, 60);
    }
    std::vector<Detection> confirm(const Picture& picture, std::span<const Expected> faces) const override {
        return faces.empty() ? std::vector<Detection>() : find(picture, 25);
    }

private:
    static std::vector<Detection> find(const Picture& picture, float score) {
        cv::Mat white;
        cv::inRange(picture.pixels(), cv::Scalar::all(255), cv::Scalar::all(255), white);
        return {{cv::boundingRect(white), score}};
    }
};

} // namespace

class PipelineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFileLosesNoFrameAndKeepsItsOrderAndTracks() {
        const std::vector<FrameResult> results = analyseScript(sideBySide, 60, {.matcher = matcherOf({Who::Collins})});
        QCOMPARE(results.size(), 60U);
        std::set<int> tracks;
        for (int frame = 0; frame < 60; ++frame) {
            const std::vector<Face>& faces = results[frame].faces;
            QCOMPARE(results[frame].index, frame);
            QCOMPARE(results[frame].frame.seconds, frame / 30.0);
            QCOMPARE(faces.size(), 2U);
            QCOMPARE(nameAt(faces, faceOf(sideBySide(frame)[0])), "Collins");
            QCOMPARE(nameAt(faces, faceOf(sideBySide(frame)[1])), "");
            tracks.insert({faces[0].track.value(), faces[1].track.value()});
        }
        QCOMPARE(tracks.size(), 2U);
    }

    void resultsDoNotDependOnTheRunOrTheCores() {
        const std::vector<float> first = numbersOf(analyseScript(crossing, 90));
        QVERIFY(first.size() > 500);
        for (const int cores : {1, 4})
            QCOMPARE(numbersOf(analyseScript(crossing, 90, {}, Analyzer({.cores = cores}))), first);
    }

    void landmarksKeepUpWithAFastFace() {
        const auto dash = [](int frame) {
            return std::vector<Placed>{{Who::Hopper, {320 + 170 * std::sin(static_cast<float>(frame) / 5), 190}}};
        };
        const std::vector<FrameResult> results = analyseScript(dash, 45);
        const cv::Point2f offset = results[0].faces.at(0).landmarks.value()[30] - dash(0)[0].centre;
        for (int frame = 0; frame < 45; ++frame) {
            const Face& face = results[frame].faces.at(0);
            QCOMPARE(face.track, 1);
            MIEN_AT_MOST(cv::norm(face.landmarks.value()[30] - dash(frame)[0].centre - offset), 3);
        }
    }

    void aNewcomerIsFoundWithin200Milliseconds() {
        for (int arrival = 5; arrival < 10; ++arrival) {
            const auto script = [=](int frame) {
                return frame < arrival ? std::vector<Placed>() : std::vector<Placed>{{Who::Collins, {500, 250}, 0.3}};
            };
            QCOMPARE(analyseScript(script, arrival + 6).back().faces.size(), 1U);
        }
    }

    void aCrowdIsAnalysedAtOnceButRefreshedLessOften() {
        std::vector<Placed> crowd;
        for (const float x : {55.0F, 160.0F, 265.0F, 370.0F, 475.0F, 580.0F})
            for (const float y : {65.0F, 185.0F, 305.0F})
                crowd.push_back({Who::Collins, {x, y}, 0.3});
        const Picture picture(scene(crowd));
        const SearchPolicy policy({}, analyzer(), picture.size(), Medium::Video);
        const std::vector<Detection> found =
            policy.detector->search(picture, policy.detector->plan(picture.size(), 24), policy.sensitivity);
        QCOMPARE(found.size(), crowd.size());
        const auto descriptorsInASecond = [&](const std::vector<Detection>& faces) {
            Follower follower(analyzer());
            std::size_t count = 0;
            for (int frame = 0; frame < 30; ++frame)
                for (const Sighting& sighting : follower.follow(picture, frame / 30.0, faces, policy).sightings)
                    count += sighting.due.has(Analysis::Recognition) ? 1 : 0;
            return count / faces.size();
        };
        QCOMPARE(descriptorsInASecond(found), 1U);
        QCOMPARE(descriptorsInASecond({found[0]}), 4U);
    }

    void aNameDoesNotSurviveACut() {
        const std::vector<FrameResult> results =
            analyseScript(cutFromCollinsToHopper, 30, {.matcher = matcherOf({Who::Collins})});
        for (int frame = 0; frame < 30; ++frame)
            QCOMPARE(nameAt(results[frame].faces, faceOf(cutFromCollinsToHopper(0)[0])), frame < 20 ? "Collins" : "");
        QVERIFY(results[29].faces.at(0).track != results[0].faces.at(0).track);
    }

    void anAgeDoesNotSurviveACutWithNamesOff() {
        const AnalysisSettings settings{.analyses = {Analysis::AgeGender}};
        const std::vector<FrameResult> results = analyseScript(cutFromCollinsToHopper, 21, settings);
        // From the same landmarks, since another detection of the face would move the estimate by years.
        Face alone = results[20].faces.at(0);
        analyzer().run(ageGenderAnalysis, Picture(scene(cutFromCollinsToHopper(20))), alone);
        const float own = alone.ageGender.value().years;
        QVERIFY(own - results[19].faces.at(0).ageGender.value().years > 15);
        MIEN_AT_MOST(std::abs(results[20].faces.at(0).ageGender.value().years - own), 0.01);
    }

    void anotherDetectorIsFollowedByItsOwnScores() {
        Analyzer own;
        own.addDetector("squares", std::make_unique<SquareDetector>());
        std::vector<FrameResult> results;
        Pipeline pipeline(own, Pipeline::Policy::KeepAll,
                          [&](FrameResult result) { results.push_back(std::move(result)); });
        for (int frame = 0; frame < 20; ++frame) {
            cv::Mat pixels = scene({});
            pixels(cv::Rect(100 + 5 * frame, 100, 80, 80)) = cv::Scalar::all(255);
            pipeline.submit({pixels, frame / 30.0}, {.analyses = {}, .detector = "squares"});
        }
        pipeline.drain();
        for (int frame = 0; frame < 20; ++frame) {
            QCOMPARE(results[frame].faces.at(0).track, 1);
            MIEN_AT_MOST(std::abs(results[frame].faces.at(0).detection.box.x - static_cast<float>(100 + 5 * frame)), 3);
        }
    }

    void pipelinesThatShareTheThreadsGiveTheirOwnResults() {
        const std::vector<float> alone = numbersOf(analyseScript(crossing, 30));
        auto other = std::async(std::launch::async, [] { return numbersOf(analyseScript(crossing, 30)); });
        QCOMPARE(numbersOf(analyseScript(crossing, 30)), alone);
        QCOMPARE(other.get(), alone);
    }

    void photosKeepTheirOrderAndAFailureItsPlace() {
        const Scratch scratch;
        std::vector<std::filesystem::path> photos(12);
        for (int i = 0; i < 12; ++i)
            photos[i] = writePhoto(scratch / (std::to_string(i) + ".jpg"), scene(sideBySide(0), {640 + i, 360}));
        photos[5] = scratch / "absent.jpg";
        std::vector<PhotoResult> results;
        analysePhotos(analyzer(), photos, {.analyses = {}},
                      [&](PhotoResult photo) { results.push_back(std::move(photo)); });
        QCOMPARE(results.size(), photos.size());
        for (int i = 0; i < 12; ++i) {
            QCOMPARE(results[i].size.width, i == 5 ? 0 : 640 + i);
            QCOMPARE(results[i].faces.size(), i == 5 ? 0U : 2U);
        }
        MIEN_CONTAINS(results[5].error.value().what(), "absent.jpg doesn't exist");
    }

    void aNameDoesNotJumpToSomeoneInFront() {
        const std::vector<FrameResult> results = analyseScript(crossing, 120, {.matcher = matcherOf({Who::Collins})});
        for (int frame = 0; frame < 120; ++frame) {
            QVERIFY(faceAt(results[frame].faces, faceOf(crossing(frame)[1])));
            QCOMPARE(nameAt(results[frame].faces, faceOf(crossing(frame)[1])), "");
        }
        const Face* returned = faceAt(results[119].faces, faceOf(crossing(119)[0]));
        QCOMPARE(returned->identity.value().name, "Collins");
        QCOMPARE(returned->track, faceAt(results[0].faces, faceOf(crossing(0)[0]))->track);
    }

    void twoFacesShareANameOnlyInAPhotoAndIfBothMatchStrictly() {
        const auto twins = [](int) {
            return std::vector<Placed>{{Who::Hopper, {160, 180}}, {Who::Hopper, {480, 180}, 0.6}};
        };
        const AnalysisSettings settings{.matcher = matcherOf({Who::Hopper})};
        const auto named = [](const std::vector<Face>& faces) {
            return std::ranges::count_if(faces, [](const Face& face) { return face.identity.has_value(); });
        };
        const std::vector<Face> inVideo = analyseScript(twins, 5, settings).back().faces;
        QCOMPARE(inVideo.size(), 2U);
        QCOMPARE(named(inVideo), 1);
        std::vector<Face> inPhoto = analyseStill(analyzer(), {scene(twins(0))}, settings).faces;
        QCOMPARE(named(inPhoto), 2);

        // The second face turns into someone else's until it no longer matches strictly.
        while (settings.matcher->identify(inPhoto[1].descriptors, Strictness::Strict))
            approach(inPhoto[1].descriptors, enrolmentOf(Who::Collins).samples[0].descriptors, 0.03F);
        QVERIFY(settings.matcher->identify(inPhoto[1].descriptors, Strictness::Balanced));
        nameFaces(inPhoto, *settings.matcher, Strictness::Balanced);
        QVERIFY(inPhoto[0].identity && !inPhoto[1].identity);
    }

    void everyDetectorFollowsAndNamesFacesInVideo() {
        for (const char* detector : {"yunet", "both"}) {
            const std::vector<FrameResult> results =
                analyseScript(sideBySide, 30, {.detector = detector, .matcher = matcherOf({Who::Collins})});
            for (int frame = 0; frame < 30; ++frame) {
                QCOMPARE(results[frame].faces.size(), 2U);
                QCOMPARE(nameAt(results[frame].faces, faceOf(sideBySide(frame)[0])), "Collins");
                MIEN_AT_MOST(results[frame].faces[1].track.value(), 2);
            }
        }
    }

    void aSettledFaceIsDescribedSeldom() {
        const std::vector<FrameResult> results = analyseScript([](int) { return sideBySide(0); }, 1, {});
        const Picture picture(results[0].frame.pixels);
        const SearchPolicy policy({}, analyzer(), picture.size(), Medium::Video);
        Follower follower(analyzer());
        std::array<int, 2> byHalf{};
        for (int tenth = 0; tenth < 80; ++tenth)
            byHalf[tenth / 40] += follower.follow(picture, tenth / 10.0, {results[0].faces.at(0).detection}, policy)
                                      .sightings.at(0)
                                      .due.has(Analysis::Recognition);
        QVERIFY(byHalf[0] >= 6 && byHalf[1] >= 1 && byHalf[1] <= 2);
    }

    void whatIsSwitchedOffIsNotComputed() {
        const Face bare = analyseScript(sideBySide, 3, {.analyses = {}}).back().faces.at(0);
        QVERIFY(!bare.landmarks && bare.descriptors.empty() && !bare.ageGender && bare.expressions.empty());
        const Face some = analyseScript(sideBySide, 3, {.analyses = {Analysis::AgeGender}}).back().faces.at(0);
        QVERIFY(some.ageGender && some.descriptors.empty() && some.expressions.empty());
    }

    void everyFrameDescribesEveryFrame() {
        const auto changes = [](const AnalysisSettings& settings) {
            const std::vector<FrameResult> results = analyseScript(sideBySide, 20, settings);
            std::set<std::vector<float>> different;
            for (const FrameResult& result : results)
                different.insert(primaryOf(result.faces.at(0).descriptors).values());
            return different.size();
        };
        QCOMPARE(changes({.everyFrame = true}), 20U);
        QCOMPARE(changes({.analyses = {}, .describesEveryFrame = true}), 20U);
        MIEN_AT_MOST(changes({}), 6);
    }

    void aFailingFrameDoesNotStopTheOthers() {
        std::vector<FrameResult> results;
        Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll,
                          [&](FrameResult result) { results.push_back(std::move(result)); });
        for (int frame = 0; frame < 9; ++frame)
            pipeline.submit({frame == 2   ? cv::Mat()
                             : frame == 5 ? cv::Mat(360, 640, CV_32F, 0.0)
                                          : scene(sideBySide(frame)),
                             frame / 30.0},
                            {});
        pipeline.drain();
        QCOMPARE(results.size(), 9U);
        for (int frame = 0; frame < 9; ++frame) {
            QCOMPARE(results[frame].error.has_value(), frame == 2 || frame == 5);
            QCOMPARE(results[frame].faces.size(), results[frame].error ? 0U : 2U);
        }
    }

    void aLiveSourceDropsStaleFramesAndNeverWaits() {
        std::promise<void> release;
        const std::shared_future<void> released = release.get_future();
        std::vector<double> times;
        Pipeline pipeline(analyzer(), Pipeline::Policy::DropStale, [&](const FrameResult& result) {
            released.wait();
            times.push_back(result.frame.seconds);
        });
        const cv::Mat pixels = scene(sideBySide(0));
        for (int frame = 0; frame < 100; ++frame)
            pipeline.submit({pixels, frame / 30.0}, {});
        release.set_value();
        pipeline.drain();
        MIEN_AT_MOST(times.size(), 3);
        QCOMPARE(times.back(), 99 / 30.0);
    }

    void aFailureOfTheSinkReachesTheCaller() {
        Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll, [](const FrameResult&) { throw Error("No room."); });
        pipeline.submit({scene({})}, {});
        QCOMPARE(errorOf([&] { pipeline.drain(); }), "No room.");
    }

    void itStopsCleanlyWithFramesUnderWay() {
        const cv::Mat pixels = scene(sideBySide(0));
        for (int round = 0; round < 20; ++round) {
            std::atomic<int> delivered = 0;
            {
                Pipeline pipeline(analyzer(), static_cast<Pipeline::Policy>(round % 2),
                                  [&](const FrameResult&) { ++delivered; });
                for (int frame = 0; frame < round % 5; ++frame)
                    pipeline.submit({pixels, frame / 30.0}, {});
            }
            QCOMPARE(delivered > 0, round % 5 > 0);
        }
    }
};

QTEST_GUILESS_MAIN(PipelineTest)
#include "pipeline_test.moc"
