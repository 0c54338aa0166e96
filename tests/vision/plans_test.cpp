// Correcting plans, and saving and reading them.
#include "tests/support/scripted_heads.h"
#include "tests/support/testing.h"
#include "vision/hiding/plan_file.h"
#include "vision/hiding/track_edits.h"
#include "vision/media/video/frame_reader.h"

using namespace mien;
using namespace mien::test;

namespace {

CoverPlan randomPlan(cv::RNG& random) {
    CoverPlan plan{"0f",
                   pictureSize,
                   300,
                   10,
                   {static_cast<CoverStyle::Fill>(random(4)), random.uniform(90, 201), random(2) == 0, "cat"}};
    plan.wrapsAround = random(2) == 0;
    for (int tracks = random.uniform(1, 5); tracks > 0; --tracks) {
        CoverTrack track{
            static_cast<CoverTrack::Kind>(random(4)), {}, random(2) == 0, random(2) == 0, "Zoë \"=1\"\n", 0.5,
            0.25F * static_cast<float>(random(5))};
        double seconds = 0;
        track.paths.resize(random.uniform(1, 4));
        for (CoverPath& path : track.paths)
            for (int keys = random.uniform(1, 6); keys > 0; --keys)
                path.push_back({seconds += 0.125 * random.uniform(1, 4),
                                cv::Rect(random.uniform(-50, 500), random.uniform(-50, 300), random.uniform(1, 90),
                                         random.uniform(1, 90)),
                                random(2) == 0, random(2) == 0,
                                random(2) == 0 ? HeadMargins()
                                               : HeadMargins{{0, 255, 7, static_cast<std::uint8_t>(random(256))}}});
        plan.tracks[plan.nextNumber()] = track;
    }
    return plan;
}

} // namespace

class PlansTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void aDrawnBoxIsFollowedBothWays() {
        const Script moving = [](int frame) {
            return std::vector<Placed>{{Who::Collins, cv::Point2d(100 + 5 * frame, 200 + 30 * std::sin(frame / 8.0))}};
        };
        const auto file = writeVideo(scratch_ / "moving.mp4", moving, 80);
        const CoverTrack track = drawnTrack(file, 50 / 30.0, boxAround(faceOf(moving(50)[0]), {70, 80}));
        for (int frame = 0; frame < 80; ++frame)
            MIEN_AT_MOST(cv::norm(centreOf(track.at(frame / 30.0).value().box) - faceOf(moving(frame)[0])), 6);

        // One that was on the wrong thing is put right at one frame.
        const cv::Rect2f astray(500, 20, 70, 80);
        CoverTrack mended{CoverTrack::Kind::Drawn, {{{0, astray}, {1, astray, false, true}, {79 / 30.0, astray}}}};
        mended = followedAgain(withKeyFrame(mended, 2, boxAround(faceOf(moving(60)[0]), {70, 80})), file, 2);
        QVERIFY(mended.at(0.5).value().box == astray && mended.at(1).value().isPinned);
        for (int frame = 31; frame < 80; ++frame)
            MIEN_AT_MOST(cv::norm(centreOf(mended.at(frame / 30.0).value().box) - faceOf(moving(frame)[0])), 6);

        FrameReader reader(file);
        cv::RNG random(3);
        for (int trial = 0; trial < 40; ++trial) {
            const int frame = trial < 4 ? 79 * (trial % 2) : random.uniform(0, 80);
            const int direction = trial / 2 % 2 == 0 ? -1 : 1;
            QCOMPARE(cvRound(reader.step(frame / 30.0, direction).seconds * 30), std::clamp(frame + direction, 0, 79));
        }
        QCOMPARE(cvRound(FrameReader(file).at(1000).seconds * 30), 79);
    }

    void aKeyFrameBendsThePathOnlyAsFarAsItsNeighbours() {
        const cv::Rect2f box(0, 0, 10, 10);
        CoverTrack drawn{CoverTrack::Kind::Drawn, {{{0, box}, {2, box, false, true}, {10, box}}}};
        drawn = withKeyFrame(drawn, 6, box + cv::Point2f(40, 0));
        for (const auto& [seconds, x] : std::map<double, int>{{0, 0}, {2, 0}, {4, 20}, {6, 40}, {10, 40}})
            QCOMPARE(cvRound(drawn.at(seconds).value().box.x), x);
        const CoverTrack found = withKeyFrame({CoverTrack::Kind::Face, {{{0, box, true, true}, {10, box, true, true}}}},
                                              6, box + cv::Point2f(40, 0));
        for (const auto& [seconds, x] : std::map<double, int>{{5, 0}, {5.5, 20}, {6, 40}, {7, 0}})
            QCOMPARE(cvRound(found.at(seconds).value().box.x), x);

        const CoverTrack cut = endingAt(startingAt(drawn, 3).value(), 12).value();
        QCOMPARE(std::pair(cut.start(), cut.end()), std::pair(3.0, 12.0));
        QCOMPARE(cvRound(cut.at(4).value().box.x), 20);
        QVERIFY(!endingAt(cut, 1));

        const CoverTrack twice{CoverTrack::Kind::Face, {{{0, box}, {2, box}}, {{8, box}, {10, box}}}};
        const CoverTrack drawnOut = startingAt(endingAt(twice, 3).value(), 6).value();
        QVERIFY(drawnOut.at(0) && drawnOut.at(3) && !drawnOut.at(4) && drawnOut.at(6) && drawnOut.at(10));
        QCOMPARE(endingAt(twice, 1).value().end(), 1);
    }

    void aPlanComesBackAsItWasSaved() {
        cv::RNG random(4);
        for (int trial = 0; trial < 30; ++trial) {
            const SavedPlan saved{randomPlan(random), scratch_ / "in/ü clip.mp4"};
            writePlan({scratch_ / "a.mienplan", true}, saved);
            const SavedPlan read = readPlan(scratch_ / "a.mienplan");
            QVERIFY(read.plan == saved.plan && read.subject == saved.subject);
            QVERIFY(readPlan(scratch_.write("b.mienplan", "\xEF\xBB\xBF" + readFile(scratch_ / "a.mienplan") + "\r\n"))
                        .plan == saved.plan);
        }
    }

    void aSpoiltPlanIsRefusedByNameOrCanBeDrawn() {
        cv::RNG random(5);
        writePlan({scratch_ / "a.mienplan", true}, {randomPlan(random), scratch_ / "clip.mp4"});
        const std::string whole = readFile(scratch_ / "a.mienplan");
        const cv::Mat pixels = texture(pictureSize, 1);
        const std::array<std::string, 8> splinters{"", "-", "e9", "null", "[]", "{}", ",", "0"};
        int refused = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            const auto file = scratch_.write(
                "spoilt", std::string(whole).replace(random(whole.size()), random(4), splinters.at(random(8))));
            try {
                const CoverPlan plan = readPlan(file).plan;
                covered(pixels, plan.coversAt(plan.tracks.at(1).start()), plan.style);
            } catch (const Error& error) {
                MIEN_CONTAINS(error.what(), file.string());
                ++refused;
            }
        }
        QVERIFY(refused > 750 && refused < 1500);

        const auto errorWith = [&](const char* from, const char* to) {
            return errorOf(
                [&] { readPlan(scratch_.write("spoilt", toQString(whole).replace(from, to).toStdString())); });
        };
        MIEN_CONTAINS(errorWith("\"version\":2", "\"version\":3"), "newer Mien");
        MIEN_CONTAINS(errorWith("mien-plan", "other"), "not a plan");
        MIEN_CONTAINS(errorWith("\"kind\"", "\"visible\":true,\"kind\""), "twice");
        MIEN_CONTAINS(errorWith("\"kind\"", "\"hide\":true,\"kind\""), "\"hide\" means nothing");
        MIEN_CONTAINS(errorWith("\"version\":2", "\"novelty\":[{}],\"version\":3"), "newer Mien");
        MIEN_CONTAINS(errorWith("\"format\":\"mien-plan\"", "\"other\":1"), "not a plan");
        MIEN_CONTAINS(errorWith("\"version\":2,", ""), "\"version\" is missing");
        MIEN_CONTAINS(errorWith("\"tracks\":[", "\"tracks\":[],\"tracks\":["), "twice");
        MIEN_CONTAINS(errorWith("\"tracks\":[", "\"tracks\":[7,"), "list of paths");
        MIEN_CONTAINS(errorWith("[[[", "[[],[["), "list of keys");
        MIEN_CONTAINS(errorWith("[[[", "[[[0,"), "six numbers");
        MIEN_CONTAINS(errorWith("[[[", "[[[9999,0,0,1,1,0],["), "out of order");
    }

    void aPlanOfTheFirstFormatOpensWhole() {
        const SavedPlan saved = readPlan(MIEN_TEST_DATA "/plan-v1.mienplan");
        const CoverTrack face{CoverTrack::Kind::Face,
                              {{{0, {10, 20, 30, 40}, true}, {1, {15, 20, 30, 40}, false, true}}},
                              true,
                              true,
                              "Ada",
                              0.5};
        const CoverTrack box{CoverTrack::Kind::Drawn, {{{0.25, {1, 2, 3, 4}, false, true}}}};
        QVERIFY(saved.plan ==
                CoverPlan({"0f", {640, 360}, 31, 1, {CoverStyle::Fill::Pixelate, 120}, {{1, face}, {2, box}}}));
        QCOMPARE(saved.subject.filename(), "clip.mp4");
    }

    void aPlanFindsTheUsersPictureBesideItAndNamesNoOther() {
        cv::RNG random(7);
        SavedPlan saved{randomPlan(random), scratch_ / "clip.mp4"};
        saved.plan.style = {.fill = CoverStyle::Fill::Picture, .pictureName = scratch_ / "cat"};
        writePlan({scratch_ / "a.mienplan", true}, saved);
        QVERIFY(readPlan(scratch_ / "a.mienplan").plan == saved.plan);
        QCOMPARE(readFile(scratch_ / "a.mienplan").find(scratch_.path()), std::string::npos);
        saved.plan.style.fill = CoverStyle::Fill::Blur;
        writePlan({scratch_ / "a.mienplan", true}, saved);
        QCOMPARE(readFile(scratch_ / "a.mienplan").find("cat"), std::string::npos);
    }

    void joinedTracksCoverAllThatEachDid() {
        const auto walking = [](double from, double to, float x = 0) {
            const auto key = [=](double seconds) {
                return PathKey{seconds, cv::Rect2d(x + 10 * seconds, 0, 20, 20), true};
            };
            return CoverTrack{CoverTrack::Kind::Face, {{key(from), key(to)}}};
        };
        cv::RNG random(8);
        for (int trial = 0; trial < 100; ++trial) {
            std::vector<CoverTrack> tracks;
            for (int count = random.uniform(2, 5); count > 0; --count) {
                const double from = 0.5 * random(30);
                tracks.push_back(walking(from, from + 0.5 * random.uniform(1, 8), random.uniform(0.0F, 9.0F)));
                tracks.back().isVisible = count > 1;
            }
            const CoverTrack joined = joinedTrack(tracks).value();
            QVERIFY(!joined.isVisible);
            for (const CoverTrack& track : tracks) {
                for (int step = cvRound(4 * track.start()); step <= 4 * track.end(); ++step) {
                    const cv::Rect2f box = track.at(step / 4.0).value().box;
                    MIEN_AT_MOST(box.area() - (box & joined.at(step / 4.0).value().box).area(), 0.1);
                }
            }
        }
        QVERIFY(joinedTrack({walking(0, 1), walking(2, 3)}).value().at(1.5));
        QVERIFY(!joinedTrack({walking(0, 1), walking(6, 7)}).value().at(3));
        QVERIFY(!joinedTrack({walking(0, 2), walking(1, 3, 200)}));
        QVERIFY(!joinedTrack({walking(0, 1), {CoverTrack::Kind::Drawn, walking(2, 3).paths}}));
    }
};

QTEST_GUILESS_MAIN(PlansTest)
#include "plans_test.moc"
