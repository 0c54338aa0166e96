// What the head detector adds to hiding: first its rule alone, and then with the networks.
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/detection/head_evidence.h"
#include "vision/hiding/blur_file.h"
#include "vision/hiding/redactor.h"
#include "vision/hiding/same_person.h"
#include "vision/pipeline/pipeline.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

namespace {

const cv::Rect2f faceBox(100, 100, 30, 40);
const cv::Rect2f headBox(90, 82, 50, 64);
constexpr float faint = 0.62F;
constexpr float clear = 0.93F;

std::vector<Detection> judged(const std::vector<Detection>& faces, const BodyParts& parts) {
    return judgedByHeads(faces, parts, analyzer().detector("mtcnn").scores(), {1000, 700});
}

using Pictures = std::function<cv::Mat(int frame)>;

/// As the live view and a call get them, with black covers.
std::vector<cv::Mat> liveOutput(const Pictures& pictures, int frames, const std::set<PersonId>& kept = {}) {
    const AnalysisSettings settings =
        hidingSettings({.input = {},
                        .output = {},
                        .keptPeople = kept,
                        .settings = {.isHeld = true, .matcher = matcherOf({Who::Hopper})}});
    Redactor redactor;
    std::vector<cv::Mat> output;
    const auto send = [&](const std::vector<MarkedFrame>& due) {
        for (const MarkedFrame& frame : due)
            output.push_back(frame.pixelsFor({true, kept, {CoverStyle::Fill::Solid}}));
    };
    Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll,
                      [&](FrameResult result) { send(redactor.add(std::move(result))); });
    for (int frame = 0; frame < frames; ++frame)
        pipeline.submit({pictures(frame), frame / 30.0}, settings);
    pipeline.drain();
    send(redactor.finish());
    return output;
}

std::filesystem::path videoOf(const std::filesystem::path& file, const Pictures& pictures, int frames) {
    VideoWriter writer(file);
    for (int frame = 0; frame < frames; ++frame)
        writer.write(pictures(frame), frame / 30.0);
    writer.finish();
    return file;
}

/// Whether all that the picture has of the eyes, nose and mouth around that point is black.
bool isBlackAround(const cv::Mat& picture, cv::Point2f nose, double scale) {
    const cv::Rect part = cv::Rect(boxAround(nose, cv::Size2d(60, 70) * scale)) & cv::Rect({}, picture.size());
    return part.empty() || cv::norm(picture(part), cv::NORM_INF) == 0;
}

const Placed middle{Who::Collins, {320, 220}};

/// From Hopper to Collins, with their faces in one place, in the second from frame 75 on.
cv::Mat dissolving(int frame) {
    const double share = std::clamp((frame - 75) / 30.0, 0.0, 1.0);
    return scene(cutFromCollinsToHopper(20)) * (1 - share) + scene(cutFromCollinsToHopper(0)) * share;
}

} // namespace

class HeadsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void aFaintFaceIsBelievedOnlyInAHead() {
        QVERIFY(judged({{faceBox, faint}}, {}).empty());
        QVERIFY(judged({{faceBox, faint}}, {{{headBox + cv::Point2f(200, 0), 0.2F}}, {}, {}}).empty());
        const std::vector<Detection> found = judged({{faceBox, faint}}, {{{headBox, 0.2F}}, {}, {}});
        QVERIFY(found.size() == 1 && found[0].head == headBox && found[0].confidence < hiding.doubtfulBelow);
    }

    void aClearFaceIsKeptWithoutAHeadButIsDoubtful() {
        for (const cv::Rect2f& box : {faceBox, cv::Rect2f(50, 50, 400, 500)})
            QVERIFY(judged({{box, clear}}, {}).at(0).confidence < hiding.doubtfulBelow);
        QVERIFY(judged({{faceBox, clear}}, {{{headBox, 0.8F}}, {}, {}}).at(0).confidence > hiding.doubtfulBelow);
    }

    void aHandIsDroppedUnlessAFaceIsBehindIt() {
        const Detection hand{faceBox, 0.7F};
        const Detection eye{{105, 110, 8, 4}, 0.5F};
        QVERIFY(judged({{faceBox, clear}}, {{}, {}, {hand}}).empty());
        QVERIFY(judged({{faceBox, faint}}, {{{headBox, 0.2F}}, {}, {hand}}).empty());
        QCOMPARE(judged({{faceBox, clear}}, {{}, {eye}, {hand}}).size(), 1U);
        QCOMPARE(judged({{faceBox, clear}}, {{{headBox, 0.8F}}, {}, {hand}}).size(), 1U);
        QCOMPARE(judged({{faceBox, 1}}, {{}, {}, {hand}}).size(), 1U);
    }

    void aHeadShowsAFaceIfAnyPartOfOneIsInIt() {
        const Detection nose{{130, 120, 8, 10}, 0.3F};
        QVERIFY(judged({}, {{{headBox, 0.8F}}, {nose}, {}}).at(0).showsFace);
        QVERIFY(!judged({}, {{{headBox, 0.8F}}, {{nose.box + cv::Point2f(50, 0), 0.9F}}, {}}).at(0).showsFace);
        QVERIFY(judged({}, {{{headBox, 0.2F}}, {}, {}}).empty());
    }

    void noHeadIsMadeOfTwoNeighboursParts() {
        const cv::Point2f step(48, 0);
        const BodyParts parts{{{headBox, 0.9F}, {headBox + step, 0.9F}, {headBox + step / 2 + cv::Size2f(-6, 0), 0.5F}},
                              {{{122, 110, 8, 4}, 0.5F}},
                              {}};
        QCOMPARE(judged({{faceBox - cv::Point2f(4, 0), 1}, {faceBox + step, 1}}, parts).size(), 2U);
    }

    void aFaintFaceOnALargeHeadWithoutFeaturesIsItsBack() {
        const Detection face{{130, 150, 100, 120}, faint};
        const Detection head{{100, 100, 170, 200}, 0.8F};
        const Detection back = judged({face}, {{head}, {}, {}}).at(0);
        QVERIFY(!back.showsFace && back.box.area() > face.box.area());
        QVERIFY(judged({face}, {{head}, {{{110, 190, 20, 30}, 0.1F}}, {}}).at(0).showsFace);
        QVERIFY(judged({face}, {{{head.box, 0.5F}}, {}, {}}).at(0).showsFace);
    }

    void onlyADenseCrowdSpeaksForAFaintFace() {
        for (const std::size_t others : {24, 36}) {
            std::vector<Detection> faces;
            for (std::size_t place = 0; place < others; ++place)
                faces.push_back({faceBox + cv::Point2f(cv::Point2d(50 + 50 * (place % 7), 60 * (place % 6))), 1});
            faces.push_back({faceBox, faint});
            QCOMPARE(judged(faces, {}).size(), others == 24 ? 24U : 37U);
        }
    }

    void aFaceOfFourteenPixelsIsHiddenInAPhoto() {
        cv::Mat photo = scene({});
        cv::Mat small;
        cv::resize(portrait(Who::Hopper), small, {}, 0.1, 0.1, cv::INTER_AREA);
        small.copyTo(photo({cv::Point(300, 160), small.size()}));
        const CoverPlan plan = findCovers(analyzer(), {writePhoto(scratch_ / "small.png", photo), {}}).plan;
        QVERIFY(plan.coversAt(0).at(0).box.contains({316, 175}));
    }

    void wholeHeadsAreCoveredWithTheirHairAndFromBehind() {
        if (noticeOfBasicBuild())
            QSKIP("A basic build has no head detector.");
        for (const double degrees : {0, 90, 180}) {
            const cv::Mat photo = withHeadTurned(middle, degrees);
            CoverPlan plan = findCovers(analyzer(), {writePhoto(scratch_ / "turned.png", photo), {}}).plan;
            plan.style = {CoverStyle::Fill::Solid};
            if (degrees < 180)
                QVERIFY(isBlackAround(covered(photo, plan.coversAt(0), plan.style), faceOf(middle), 0.8));
            plan.style.coversHeads = true;
            const cv::Mat_<cv::Vec3b> copy = covered(photo, plan.coversAt(0), plan.style);
            for (const cv::Point hair : {cv::Point(0, -82), {-53, -20}, {55, -20}})
                QCOMPARE(copy(cv::Point(faceOf(middle)) + hair), cv::Vec3b());
        }
    }

    void noLiveFrameShowsAFaceThatEnters() {
        for (const int speed : {5, 12, 30}) {
            const auto placed = [=](int frame) {
                return Placed{Who::Collins, cv::Point2d(speed * (frame - 8) - 40, 220)};
            };
            const int frames = 10 + 150 / speed;
            const std::vector<cv::Mat> output = liveOutput([&](int frame) { return scene({placed(frame)}); }, frames);
            QCOMPARE(output.size(), frames);
            for (int frame = 0; frame < frames; ++frame)
                QVERIFY2(isBlackAround(output[frame], faceOf(placed(frame)), 0.8),
                         qPrintable(QString("%1 at %2").arg(frame).arg(speed)));
        }
    }

    void noLiveFrameShowsAFaceThatTurnsToTheCamera() {
        // A basic build has only the held frames, which are too few for a slow turn.
        for (const int speed : noticeOfBasicBuild() ? std::vector{20} : std::vector{3, 20}) {
            const auto degrees = [=](int frame) { return std::clamp(180 - speed * (frame - 8), 0, 180); };
            const int frames = 10 + 180 / speed;
            const std::vector<cv::Mat> output =
                liveOutput([&](int frame) { return withHeadTurned(middle, degrees(frame)); }, frames);
            for (int frame = 0; frame < frames; ++frame) {
                // An eye comes round the edge at about 110°.
                const auto aside = static_cast<float>(-45 * std::sin(degrees(frame) * CV_PI / 180));
                QVERIFY2(degrees(frame) > 110 ||
                             isBlackAround(output.at(frame), faceOf(middle) + cv::Point2f(aside, -8), 0.35),
                         qPrintable(QString("%1° at %2").arg(degrees(frame)).arg(speed)));
            }
        }
    }

    void aHeadThatTurnsAwayForLongIsOneTrack() {
        if (noticeOfBasicBuild())
            QSKIP("A basic build has no head detector.");
        const auto turning = [](int frame) {
            const Placed walking{Who::Collins, cv::Point2d(200 + frame, 220)};
            return withHeadTurned(walking, std::clamp(std::min(frame - 15, 215 - frame) * 12, 0, 180));
        };
        const CoverPlan plan =
            findCovers(analyzer(),
                       {.input = videoOf(scratch_ / "turn.mp4", turning, 230), .output = {}, .tellsPeopleApart = true})
                .plan;
        QCOMPARE(plan.count(false), 1);
        for (int frame = 0; frame < 230; ++frame)
            QCOMPARE(plan.coversAt(frame / 30.0).size(), 1U);
    }

    void noStrangerShowsThroughADissolveFromOrToAKeptPerson() {
        const Placed hopper = cutFromCollinsToHopper(20).at(0);
        for (const bool isReversed : {false, true}) {
            const auto timeOf = [=](int frame) { return isReversed ? 129 - frame : frame; };
            const Pictures pictures = [&](int frame) { return dissolving(timeOf(frame)); };
            const BlurRequest request{videoOf(scratch_ / (isReversed ? "back.mp4" : "forth.mp4"), pictures, 130),
                                      {},
                                      {2},
                                      {.matcher = matcherOf({Who::Hopper})}};
            const CoverPlan plan = findCovers(analyzer(), request).plan;
            const std::vector<cv::Mat> live = liveOutput(pictures, 130, {2});
            for (int frame = 0; frame < 130; ++frame) {
                const cv::Mat copy = covered(pictures(frame), plan.coversAt(frame / 30.0), {CoverStyle::Fill::Solid});
                QVERIFY2(timeOf(frame) <= 75 || isBlackAround(copy, faceOf(hopper), 0.6),
                         qPrintable(QString::number(frame)));
                QVERIFY(timeOf(frame) > 5 || isShown(copy, pictures(frame), hopper));
                // Live, the first third of it can't be told from a change of expression.
                QVERIFY2(timeOf(frame) <= 85 || isBlackAround(live.at(frame), faceOf(hopper), 0.6),
                         qPrintable(QString::number(frame)));
                QVERIFY(timeOf(frame) != 8 || isShown(live.at(frame), pictures(frame), hopper));
            }
        }
    }

    void aPersonIsFoundInAllTheirTracksAlsoInASavedPlan() {
        const Script script = [](int frame) { return frame / 10 == 1 ? std::vector{middle} : sideBySide(frame); };
        const std::filesystem::path file = writeVideo(scratch_ / "people.mp4", script, 30);
        const BlurResult found = findCovers(analyzer(), {.input = file, .output = {}, .tellsPeopleApart = true});
        for (const std::map<int, Descriptors>& faces :
             {found.faces.value(), describeTracks(analyzer(), found.plan, file)}) {
            CoverPlan plan = found.plan;
            const PersonChoice shown{enrolmentOf(Who::Collins).samples.at(0).descriptors, {}, true};
            for (const int track : shown.tracksIn(plan, faces))
                plan.tracks.at(track).isVisible = true;
            for (const int frame : {5, 15, 25}) {
                const std::vector<Placed> placed = script(frame);
                const cv::Mat copy = covered(scene(placed), plan.coversAt(frame / 30.0), {});
                QVERIFY(isShown(copy, scene(placed), placed[0]) &&
                        (placed.size() == 1 || isHidden(copy, scene(placed), placed[1])));
            }
            QCOMPARE(std::ssize(PersonChoice{shown.face, {}, false}.tracksIn(plan, faces)), plan.count(true));
        }
    }
};

QTEST_GUILESS_MAIN(HeadsTest)
#include "heads_test.moc"
