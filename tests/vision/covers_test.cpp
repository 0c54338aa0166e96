// Covers, trails and plans, from scripted sightings. No network runs here.
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/hiding/plan_builder.h"
#include "vision/hiding/plan_file.h"
#include "vision/hiding/plan_report.h"
#include "vision/hiding/redactor.h"
#include "vision/hiding/track_edits.h"
#include "vision/media/video/frame_reader.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

const cv::Size pictureSize(480, 240);
const cv::Size2f faceSize(40, 48);
constexpr PersonId ada = 1;

/// Blotches, which are never alike for two seeds.
cv::Mat texture(cv::Size size, int seed) {
    cv::Mat pixels(size / 6, CV_8UC3);
    cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, 60, 256);
    cv::resize(pixels, pixels, size, 0, 0, cv::INTER_CUBIC);
    return pixels;
}

using Motion = std::function<cv::Point2f(int frame)>;

cv::Point2f standing(int /*frame*/) {
    return {200, 100};
}

/// A head in front of a wall. The letter says what is made of it: f a stranger, k certainly Ada, n only named Ada,
/// v Ada's track but unverified, s a stranger on her track, q a profile on the stranger's, p a face in profile, d a
/// doubtful face, e a failure, u a frame that wasn't searched for hiding, and a dot nothing. A capital has another
/// head, and a space none.
FrameResult frameOf(int index, char letter, const Motion& motion = standing) {
    FrameResult result;
    result.settings = {.describesEveryFrame = true, .forHiding = letter != 'u'};
    const cv::Rect2f box(motion(index), faceSize);
    result.frame = {texture(pictureSize, 1), index / 30.0};
    if (const cv::Rect part = cv::Rect(box) & cv::Rect({}, pictureSize); letter != ' ' && !part.empty())
        texture(faceSize, std::isupper(letter) != 0 ? 3 : 2)(part - cv::Rect(box).tl())
            .copyTo(result.frame.pixels(part));
    letter = static_cast<char>(std::tolower(letter));
    if (letter == 'd')
        result.doubtful = {box};
    if (letter == 'e')
        result.error = Error("Failed.");
    if (std::string_view("fknvpsq").find(letter) == std::string_view::npos)
        return result;
    Face& face = result.faces.emplace_back();
    face.detection = {box, 0.99F};
    face.track = letter == 'f' || letter == 'q' ? 2 : 1;
    face.isUnverified = letter == 'v';
    face.descriptors = syntheticDescriptors(letter == 's' ? 2 : 1);
    face.quality = {100, 1, 128};
    face.pose.yaw = letter == 'p' || letter == 'q' ? 80 : 0;
    if (letter == 'k' || letter == 'n')
        face.identity = {.person = ada, .name = "Ada", .isCertain = letter == 'k'};
    return result;
}

CoverPlan planOf(const std::string& script, const Motion& motion = standing) {
    PlanBuilder builder({ada});
    for (int index = 0; index < std::ssize(script); ++index)
        builder.add(frameOf(index, script[index], motion));
    CoverPlan plan = builder.finish();
    plan.style.fill = CoverStyle::Fill::Solid;
    return plan;
}

/// # if the head is black, a dot if it is untouched, and else a question mark.
char verdictOn(const cv::Mat& copy, const Frame& frame, const Motion& motion) {
    const cv::Rect head =
        cv::Rect(boxAround(motion(cvRound(frame.seconds * 30)) + cv::Point2f(faceSize) / 2, faceSize * 0.7F)) &
        cv::Rect({}, pictureSize);
    if (head.empty())
        return ' ';
    return cv::norm(copy(head)) == 0 ? '#' : cv::norm(copy(head), frame.pixels(head)) == 0 ? '.' : '?';
}

std::string hiddenInFile(const std::string& script, const Motion& motion = standing) {
    const CoverPlan plan = planOf(script, motion);
    std::string verdicts;
    for (int index = 0; index < std::ssize(script); ++index) {
        const Frame frame = frameOf(index, script[index], motion).frame;
        verdicts += verdictOn(covered(frame.pixels, plan.coversAt(frame.seconds), plan.style), frame, motion);
    }
    return verdicts;
}

const Visibility keepingAda{true, {ada}, {CoverStyle::Fill::Solid}};

std::string hiddenLive(const std::string& script, const Motion& motion = standing) {
    Redactor redactor;
    std::string verdicts;
    for (int index = 0; index < std::ssize(script); ++index) {
        const FrameResult result = frameOf(index, script[index], motion);
        verdicts += verdictOn(redactor.redact(result, keepingAda), result.frame, motion);
    }
    return verdicts;
}

std::string times(std::size_t count, char letter) {
    std::string text(count, letter);
    return text;
}

CoverPlan randomPlan(cv::RNG& random) {
    CoverPlan plan{"0f", pictureSize, 300, 10, {static_cast<CoverStyle::Fill>(random(3)), random.uniform(90, 201)}};
    for (int tracks = random.uniform(1, 5); tracks > 0; --tracks) {
        CoverTrack track{
            static_cast<CoverTrack::Kind>(random(3)), {}, random(2) == 0, random(2) == 0, "Zoë \"=1\"\n", 0.5};
        double seconds = 0;
        track.paths.resize(random.uniform(1, 4));
        for (CoverPath& path : track.paths)
            for (int keys = random.uniform(1, 6); keys > 0; --keys)
                path.push_back({seconds += 0.125 * random.uniform(1, 4),
                                cv::Rect(random.uniform(-50, 500), random.uniform(-50, 300), random.uniform(1, 90),
                                         random.uniform(1, 90)),
                                random(2) == 0, random(2) == 0});
        plan.tracks[plan.nextNumber()] = track;
    }
    return plan;
}

} // namespace

class CoversTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void noStyleLetsDetailThrough() {
        cv::RNG random(1);
        for (int trial = 0; trial < 150; ++trial) {
            const CoverStyle style{static_cast<CoverStyle::Fill>(trial % 3),
                                   random.uniform(CoverStyle::leastSize, CoverStyle::mostSize + 1)};
            const cv::Rect box(random.uniform(-40, 470), random.uniform(-40, 230), random.uniform(24, 120),
                               random.uniform(24, 120));
            const std::array covers{Cover{.box = box, .isFace = trial % 2 == 0}};
            cv::Mat noise(pictureSize, CV_8UC3);
            random.fill(noise, cv::RNG::UNIFORM, 0, 256);
            const cv::Mat copy = covered(noise, covers, style);

            cv::Mat within = cv::Mat::zeros(pictureSize, CV_8U);
            cv::ellipse(within, cv::RotatedRect(centreOf(box), box.size() - cv::Size(2, 2), 0), 255, cv::FILLED);
            cv::Scalar mean;
            cv::Scalar deviation;
            cv::meanStdDev(copy, mean, deviation, within);
            MIEN_AT_MOST(deviation[0], 20); // the noise has 74
            cv::Mat beyond(pictureSize, CV_8U, 255);
            const cv::Rect2f bounds = opaqueBoundsOf(covers[0], style);
            cv::rectangle(beyond, boxAround(centreOf(bounds), bounds.size() * 1.25F + cv::Size2f(8, 8)), 0, cv::FILLED);
            QCOMPARE(cv::norm(copy, noise, cv::NORM_INF, beyond), 0);
        }
    }

    void theBlurHasASoftEdge() {
        cv::Mat stripes(pictureSize, CV_8UC3, cv::Scalar::all(0));
        for (int row = 0; row < stripes.rows; row += 2)
            stripes.row(row).setTo(255);
        const cv::Mat copy = covered(stripes, std::array{Cover{{190, 70, 100, 100}}}, {});
        cv::Mat contrast;
        cv::absdiff(copy.row(112), copy.row(113), contrast);
        MIEN_AT_MOST(cv::norm(contrast.colRange(1, 480), contrast.colRange(0, 479), cv::NORM_INF), 40);
        QCOMPARE(contrast.at<cv::Vec3b>(100)[0], 255);
        MIEN_AT_MOST(contrast.at<cv::Vec3b>(240)[0], 3);
    }

    void aVisibleFaceIsSparedByFacesButNotByBoxes() {
        const Frame frame = frameOf(0, '.').frame;
        const Cover kept{.box = {standing(0), faceSize}, .isVisible = true};
        const Cover beside{{standing(0) + cv::Point2f(44, 0), faceSize}};
        const CoverStyle large{CoverStyle::Fill::Solid, 200};
        const cv::Mat copy = covered(frame.pixels, std::array{kept, beside}, large);
        QCOMPARE(verdictOn(copy, frame, standing), '.');
        QCOMPARE(verdictOn(copy, frame, [&](int) { return beside.box.tl(); }), '#');
        QCOMPARE(verdictOn(covered(frame.pixels, std::array{kept, Cover{kept.box, false}}, large), frame, standing),
                 '#');
        const Cover outOfSight{.box = kept.box, .isSeen = false, .isVisible = true};
        QCOMPARE(verdictOn(covered(frame.pixels, std::array{outOfSight, Cover{kept.box}}, large), frame, standing),
                 '#');
    }

    void oneCoverFollowsAHeadFromEdgeToEdgeThroughGaps() {
        const Motion winding = [](int frame) {
            return cv::Point2d(-40 + 4.5 * frame, 100 + 40 * std::sin(frame / 9.0));
        };
        const std::string script = times(30, '.') + times(25, 'f') + times(20, '.') + times(12, 'f') + times(30, '.');
        QCOMPARE(toQString(hiddenInFile(script, winding)).trimmed(), toQString(times(113, '#')));
        QCOMPARE(planOf(script, winding).tracks.size(), 1U);
        QCOMPARE(toQString(hiddenLive(script, winding)).mid(30).trimmed(), toQString(times(85, '#')));
    }

    void aStraySightingDoesNotSmear() {
        const std::string quiet = times(30, '.');
        QCOMPARE(hiddenInFile(quiet + 'f' + quiet), times(27, '.') + times(7, '#') + times(27, '.'));
        QCOMPARE(hiddenInFile(quiet + 'd' + quiet), times(61, '.'));
        QCOMPARE(hiddenInFile("    d    "), "....#...."); // it was there only then, so nothing speaks against it
        QCOMPARE(hiddenInFile("d......d......d"), times(15, '#'));
        QCOMPARE(hiddenLive("d" + quiet), times(19, '#') + times(12, '.'));
    }

    void aCoverEndsSoonAfterItsHeadIsGoneAndNotBefore() {
        QCOMPARE(hiddenInFile(times(30, 'f') + times(30, ' ')).substr(44), times(16, '.'));
        QCOMPARE(hiddenInFile(times(30, 'f') + times(120, '.')), times(150, '#'));
    }

    void aJitteringBoxGetsASteadyCoverOfFewKeys() {
        cv::RNG random(2);
        PathSteadier steadier;
        const auto truthAt = [](int frame) { return cv::Point2f(cv::Point(2 * frame, 50)); };
        for (int frame = 0; frame < 3000; ++frame) {
            const cv::Point2f jitter(random.uniform(-3.0F, 3.0F), random.uniform(-3.0F, 3.0F));
            steadier.add({frame / 30.0,
                          boxAround(truthAt(frame) + jitter, cv::Size2f(80, 100) * random.uniform(0.95F, 1.05F)),
                          true});
        }
        const CoverPath path = steadier.finish();
        MIEN_AT_MOST(path.size(), 300);
        for (int frame = 5; frame < 2995; ++frame) {
            const cv::Rect2f box = keyAt(path, frame / 30.0).value().box;
            MIEN_AT_MOST(cv::norm(centreOf(box) - truthAt(frame)), 3.5);
            MIEN_AT_MOST(std::abs(box.height - keyAt(path, (frame + 1) / 30.0).value().box.height), 1.5);
        }
        QVERIFY(keyAt(path, 0) && keyAt(path, 2999 / 30.0) && !keyAt(path, 100) && !keyAt(path, -0.01));
    }

    void aFileKeepsAWholeTrackOrNoneOfIt() {
        QCOMPARE(hiddenInFile("..dppnnkkkkkk..kknk"), times(19, '.'));
        QCOMPARE(hiddenInFile("nnnnnnkknn"), times(10, '#'));
        MIEN_CONTAINS(visibleFacesOf(planOf("nnn")).at(0).what(), "Hidden, though it may be Ada");
        MIEN_CONTAINS(visibleFacesOf(planOf(times(45, 'k'))).at(0).what(),
                      "Left visible: Ada, near x 220, y 124, for 1.5 s between 0:00.0 and 0:01.5");
    }

    void nobodyInheritsAKeptPersonsPlace() {
        QCOMPARE(hiddenInFile("FFFFkkkk"), "####....");
        QCOMPARE(hiddenInFile("kkkkFFFF"), "....####");
        QCOMPARE(hiddenInFile("PPPPkkkk"), "####....");
        QCOMPARE(hiddenInFile("kkkkPPPP"), "....####");
        QCOMPARE(hiddenInFile("DDDDkkkk"), "####....");
        QCOMPARE(hiddenInFile("kkkkDDDD"), "....####");
        QCOMPARE(hiddenInFile("kkk..vv..kkk"), "...######...");
        QCOMPARE(hiddenInFile("kkkkkkssss"), "......####");
        QCOMPARE(hiddenInFile("sssskkkkkk"), "####......");
        QCOMPARE(hiddenLive("dnkk..vkF"), "##....#.#");
    }

    void twoUnknownHeadsOnOneTrailAreTwoTracks() {
        QCOMPARE(planOf("ppppQQQQpppp").tracks.size(), 3U);
        QCOMPARE(planOf("ppppqqqqPPPP").tracks.size(), 2U);
        QCOMPARE(planOf("ppppPPPPpppp").tracks.size(), 1U);
    }

    void aLiveRunTellsWhoWasVisible() {
        VisibleTally tally;
        for (int index = 0; const char letter : times(30, 'n') + times(45, 'k') + times(10, 'f'))
            tally.add(frameOf(index++, letter), keepingAda);
        QCOMPARE(tally.lines().size(), 1U);
        MIEN_CONTAINS(tally.lines()[0].what(), "Ada, near x 220, y 124, for 1.5 s between 0:01.0 and 0:02.4");
    }

    void framesThatWereNotSearchedAreHiddenWholeAndReported() {
        QCOMPARE(hiddenInFile("..eee..u"), "..###..#");
        QCOMPARE(hiddenLive("u..e."), "#..#.");
        CoverPlan plan = planOf("......eee.");
        QCOMPARE(cv::norm(covered(texture(pictureSize, 1), plan.coversAt(0.2), plan.style)), 0);
        MIEN_CONTAINS(warningsOf(plan, "clip").at(0).what(), "hidden whole: 0.10 s between 0:00.2 and 0:00.3");
        plan.tracks.at(1).isVisible = true;
        MIEN_CONTAINS(warningsOf(plan, "clip").at(0).what(), "left visible: 0.10 s");
    }

    void aLiveFrameThatComesAgainFollowsTheNewChoice() {
        Redactor redactor;
        for (const int index : {0, 1})
            redactor.redact(frameOf(index, 'k'), keepingAda);
        const FrameResult unseen = frameOf(2, '.');
        QCOMPARE(verdictOn(redactor.redact(unseen, keepingAda), unseen.frame, standing), '.');
        QCOMPARE(verdictOn(redactor.redact(unseen, {true, {}, keepingAda.style}), unseen.frame, standing), '#');
    }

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
        MIEN_CONTAINS(errorWith("\"version\":1", "\"version\":2"), "newer Mien");
        MIEN_CONTAINS(errorWith("mien-plan", "other"), "not a plan");
        MIEN_CONTAINS(errorWith("\"kind\"", "\"visible\":true,\"kind\""), "twice");
        MIEN_CONTAINS(errorWith("\"kind\"", "\"hide\":true,\"kind\""), "\"hide\" means nothing");
        MIEN_CONTAINS(errorWith("\"version\":1", "\"novelty\":[{}],\"version\":2"), "newer Mien");
        MIEN_CONTAINS(errorWith("\"format\":\"mien-plan\"", "\"other\":1"), "not a plan");
        MIEN_CONTAINS(errorWith("\"version\":1,", ""), "\"version\" is missing");
        MIEN_CONTAINS(errorWith("\"tracks\":[", "\"tracks\":[],\"tracks\":["), "twice");
        MIEN_CONTAINS(errorWith("\"tracks\":[", "\"tracks\":[7,"), "list of paths");
        MIEN_CONTAINS(errorWith("[[[", "[[],[["), "list of keys");
        MIEN_CONTAINS(errorWith("[[[", "[[[0,"), "six numbers");
        MIEN_CONTAINS(errorWith("[[[", "[[[9999,0,0,1,1,0],["), "out of order");
    }
};

QTEST_GUILESS_MAIN(CoversTest)
#include "covers_test.moc"
