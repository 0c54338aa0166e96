// Which frames hide a head, in a file and live, from scripted sightings.
#include "tests/support/scripted_heads.h"
#include "tests/support/testing.h"
#include "vision/hiding/plan_builder.h"
#include "vision/hiding/plan_report.h"
#include "vision/hiding/redactor.h"

using namespace mien;
using namespace mien::test;

namespace {

CoverPlan planOf(const std::string& script, const Motion& motion = standing) {
    PlanBuilder builder({ada});
    for (int index = 0; index < std::ssize(script); ++index)
        builder.add(frameOf(index, script[index], motion));
    CoverPlan plan = builder.finish();
    plan.style.fill = CoverStyle::Fill::Solid;
    return plan;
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

FrameResult held(FrameResult result) {
    result.settings.isHeld = true;
    return result;
}

std::string hiddenLive(const std::string& script, const Motion& motion = standing, bool isHeld = false) {
    Redactor redactor;
    std::string verdicts;
    const auto judge = [&](const std::vector<MarkedFrame>& frames) {
        for (const MarkedFrame& frame : frames)
            verdicts += verdictOn(frame.pixelsFor(keepingAda), frame.result.frame, motion);
    };
    for (int index = 0; index < std::ssize(script); ++index) {
        const FrameResult result = frameOf(index, script[index], motion);
        judge(redactor.add(isHeld ? held(result) : result));
    }
    judge(redactor.finish());
    return verdicts;
}

std::string times(std::size_t count, char letter) {
    std::string text(count, letter);
    return text;
}

} // namespace

class TrailsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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
        QCOMPARE(hiddenInFile("t.......t.......t"), times(17, '.'));
        QCOMPARE(hiddenInFile("t.t.t.t.t.t.t.t.t"), times(17, '#'));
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
        QCOMPARE(hiddenInFile(times(66, 'k') + "SSSS"), times(66, '.') + "####");
        QCOMPARE(hiddenInFile("SSSS" + times(66, 'k')), "####" + times(66, '.'));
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
            redactor.add(frameOf(index, 'k'));
        const FrameResult unseen = frameOf(2, '.');
        QCOMPARE(verdictOn(redactor.add(unseen).at(0).pixelsFor(keepingAda), unseen.frame, standing), '.');
        const MarkedFrame again = redactor.add(held(unseen)).at(0);
        QCOMPARE(verdictOn(again.pixelsFor(keepingAda), unseen.frame, standing), '.');
        QCOMPARE(verdictOn(again.pixelsFor({true, {}, keepingAda.style}), unseen.frame, standing), '#');
    }

    void aKeptFaceIsHiddenForAsLongAsAStrangerMayShowThrough() {
        // The picture doesn't change here, as it hardly does from one frame of a dissolve to the next.
        for (const char stranger : {'s', 'r'}) {
            QCOMPARE(hiddenInFile(times(70, 'k') + times(9, stranger)), times(9, '.') + times(70, '#'));
            QCOMPARE(hiddenInFile(times(9, stranger) + times(70, 'k')), times(70, '#') + times(9, '.'));
            QCOMPARE(hiddenInFile(times(6, 'k') + times(4, stranger)), times(10, '#'));
        }
        MIEN_CONTAINS(visibleFacesOf(planOf(times(70, 'k') + "ssss")).at(1).what(), "Hidden, though it may be Ada");
        // She has only turned away, or someone has passed by.
        QCOMPARE(hiddenInFile(times(70, 'k') + "qqqq"), times(70, '.') + "####");
        QCOMPARE(hiddenInFile(times(70, 'k') + "ssss" + times(70, 'k')), times(70, '.') + "####" + times(70, '.'));
    }

    void aHeadThatTurnsAwayAndBackKeepsItsOneCover() {
        for (const std::string& script :
             {times(9, 'f') + "qq" + times(200, 'b') + "qq" + times(9, 'f'),
              times(40, 'b') + "ppvv" + times(9, 'f') + "vvpp" + times(90, 'b'), "ssss" + times(200, 'b') + "rrrr"}) {
            QCOMPARE(hiddenInFile(script), times(script.size(), '#'));
            QCOMPARE(planOf(script).tracks.size(), 1U);
        }
        // Showing a track must not show two people.
        QCOMPARE(planOf("ffffvvbbrrrr").tracks.size(), 3U);
        QCOMPARE(planOf("ffffVVVV").tracks.size(), 2U);
    }

    void aHeadThatNeverShowsItsFaceIsCoveredOnlyOnRequest() {
        CoverPlan plan = planOf(times(20, 'b'));
        QVERIFY(plan.coversAt(0.3).empty() && plan.count(false) == 0);
        plan.style.coversHeads = true;
        QCOMPARE(plan.count(false), 1);
        const Cover cover = plan.coversAt(0.3).at(0);
        MIEN_AT_MOST(cv::norm(cover.head.around(cover.box).br() - cv::Point2f(260, 148)), 1);
        MIEN_AT_MOST(cv::norm(cover.head.around(cover.box).tl() - cv::Point2f(190, 80)), 1);
    }

    void aFaintFaceInAKeptPersonsHeadKeepsItsOwnCover() {
        for (const bool keepsPeople : {false, true}) {
            FrameResult result = frameOf(0, 'k');
            result.settings.describesEveryFrame = keepsPeople;
            const cv::Rect2f head = result.faces[0].detection.head = {180, 70, 80, 90};
            result.doubtful = {{.box = {235, 100, 30, 40}, .head = head, .isFaint = true}};
            const std::vector<Trails::Step> steps = Trails().advance(result).steps;
            QCOMPARE(steps.size(), keepsPeople ? 2U : 1U);
            QVERIFY(steps.back().box.contains({260, 120}));
        }
    }

    void aTrackIsAsSureAsItsBestSighting() {
        QVERIFY(planOf("dddddddd").tracks.at(1).isDoubtful());
        QVERIFY(!planOf("ddddfddd").tracks.at(1).isDoubtful());
    }

    void liveAHeadIsCoveredBeforeItsFaceAndHeldFramesToo() {
        QCOMPARE(hiddenLive("bbbbffff"), "########");
        QCOMPARE(hiddenLive("........ff", standing, true), "..########");
        QCOMPARE(hiddenLive(times(12, 'k') + "ff", standing, true), "......########");
        const Motion entering = [](int frame) { return cv::Point2d(-44 + 6 * frame, 100); };
        QCOMPARE(hiddenLive("........ffff", entering, true), "  ##########");
    }

    void framesAreHeldForTheStatedTimeAndNoneIsLost() {
        Redactor redactor;
        for (int index = 0; index < 20; ++index) {
            const std::vector<MarkedFrame> due = redactor.add(held(frameOf(index, 'f')));
            QCOMPARE(due.size(), index < 6 ? 0U : 1U);
            QVERIFY(due.empty() || cvRound(due[0].result.frame.seconds * 30) == index - 6);
        }
        // Hiding is switched off, and on again for a camera that gives a picture now and then.
        QCOMPARE(redactor.add(held(frameOf(20, 'u'))).size(), 7U);
        QCOMPARE(redactor.add(held(frameOf(21, 'f'))).size(), 0U);
        QCOMPARE(redactor.add(held(frameOf(200, 'f'))).size(), 2U);
        QVERIFY(redactor.finish().empty());
    }
};

QTEST_GUILESS_MAIN(TrailsTest)
#include "trails_test.moc"
