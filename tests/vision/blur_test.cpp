#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/pipeline/analyse.h"
#include "vision/privacy/blur_file.h"
#include "vision/privacy/cover_plan.h"
#include "vision/sources/photo.h"

using namespace mien;
using namespace mien::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

const cv::Rect2f box(100, 100, 50, 60);

FrameResult frameWith(int frame, bool hasFace, bool isKept = false) {
    FrameResult result;
    result.settings.forHiding = true;
    result.frame.seconds = frame / 10.0;
    if (hasFace) {
        Face& face = result.faces.emplace_back();
        face.detection.box = box;
        face.track = isKept ? 1 : 2;
        if (isKept)
            face.identity = {1, "Ada"};
    }
    return result;
}

/// One letter a frame. In: f a stranger, k a kept face, d a doubtful one, e a failure, u one not searched for hiding.
/// Out: # hidden.
std::string hiddenIn(const std::string& frames, const std::map<int, bool>& overrides = {}) {
    CoverPlan plan;
    std::vector<Frame> added;
    for (int i = 0; i < std::ssize(frames); ++i) {
        FrameResult result = frameWith(i, frames[i] == 'f' || frames[i] == 'k', frames[i] == 'k');
        result.frame.pixels = cv::Mat(360, 640, CV_8UC3);
        if (frames[i] == 'd')
            result.doubtful = {box};
        if (frames[i] == 'e')
            result.error = Error("Failed.");
        if (frames[i] == 'u')
            result.settings.forHiding = false;
        plan.add(result, {true, {1}});
        added.push_back(result.frame);
    }
    for (const auto& [track, visible] : overrides)
        plan.setVisible(track, visible);
    std::string text;
    for (const Frame& frame : added)
        text +=
            std::ranges::any_of(plan.regionsAt(frame), [](const cv::Rect2f& region) { return (region & box) == box; })
                ? '#'
                : '.';
    return text;
}

} // namespace

class BlurTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    AnalysisSettings known_{.matcher = matcherOf({Who::Collins, Who::Hopper})};
    std::size_t usualWarnings_ = warningOfMissingYuNet() ? 1 : 0;
    static constexpr std::int64_t hopper = 2;

private Q_SLOTS:
    void gapsAreBridgedAndTheStartIsReachedBackTo() {
        QCOMPARE(hiddenIn(".......f.........f"), ".#################");
        QCOMPARE(hiddenIn("d........."), "#######...");
        QCOMPARE(hiddenIn("e"), "#");
        QCOMPARE(hiddenIn("u"), "#");
        QCOMPARE(hiddenIn("kkk...kkk"), ".........");
        QCOMPARE(hiddenIn("dkkk"), "#...");
        QCOMPARE(hiddenIn("fkkk"), "####"); // someone else was there a moment ago
    }

    void anOverrideHoldsForTheWholeTrack() {
        QCOMPARE(hiddenIn("..fff..", {{2, true}}), ".......");
        QCOMPARE(hiddenIn("..kkk..", {{1, false}}), "#######");
    }

    void aFrameThatThePlanLacksIsHiddenWhole() {
        CoverPlan plan;
        plan.add(frameWith(0, false), {true});
        const cv::Rect2f whole(0, 0, 640, 360);
        QCOMPARE(plan.regionsAt({scene({}), 0.05}).at(0) & whole, whole);
    }

    void onePlanIsRenderedTwiceWithoutAnotherSearch() {
        const fs::path input = writeVideo(scratch_ / "plan.mp4", sideBySide, 5);
        std::vector<Error> warnings;
        CoverPlan plan = findCovers(analyzer(), {input, {}}, warnings);
        for (const bool visible : {false, true}) {
            for (const int track : {1, 2})
                plan.setVisible(track, visible);
            CopyWriter copy(scratch_ / "out.mp4", {SourceKind::Video, input});
            renderCovers(plan, input, copy);
            copy.finish();
            QCOMPARE(analyzer().analyse(readAll(scratch_ / "out.mp4").at(4).pixels, {.minFace = 60}).size(),
                     visible ? 2U : 0U);
        }
    }

    void aPhotoLosesItsFacesHairAndMetadata() {
        const cv::Mat before = scene(sideBySide(0));
        std::string bytes = readFile(writePhoto(scratch_ / "in.jpg", before));
        const fs::path input = scratch_.write("in.jpg", bytes.insert(2, "\xFF\xE1\0\x0E"
                                                                        "Exif\0\0secret"s));
        QCOMPARE(blurFile(analyzer(), {input, scratch_ / "out.jpg"}).size(), usualWarnings_);
        QVERIFY(readFile(scratch_ / "out.jpg").find("secret") == std::string::npos);
        const cv::Mat after = readPhoto(scratch_ / "out.jpg");
        QVERIFY(analyzer().analyse(after).empty());
        const cv::Rect hair(cv::Point(faceOf(sideBySide(0)[0])) - cv::Point(15, 75), cv::Size(30, 20));
        QVERIFY(difference(after(hair), before(hair)) > 10);
        MIEN_AT_MOST(difference(after.rowRange(300, 360), before.rowRange(300, 360)), 3);
    }

    void aSmallFaceInALargePhotoIsHidden() {
        const Placed small{Who::Collins, {3000, 2000}, 0.3};
        blurFile(analyzer(), {writePhoto(scratch_ / "large.jpg", scene({small}, {4000, 3000})), scratch_ / "out.jpg"});
        const cv::Rect around(2900, 1900, 200, 200);
        QCOMPARE(analyzer().analyse(readPhoto(scratch_ / "large.jpg")(around)).size(), 1U);
        QVERIFY(analyzer().analyse(readPhoto(scratch_ / "out.jpg")(around)).empty());
    }

    void aSmallFaceInA4kVideoIsHidden() {
        const Placed small{Who::Collins, {3000, 1000}, 0.3};
        const fs::path input = scratch_ / "4k.mp4";
        QVERIFY(
            runTool("ffmpeg", {"-v", "error", "-loop", "1", "-i",
                               writePhoto(scratch_ / "4k.jpg", scene({small}, {3840, 2160})), "-frames", "2", input}));
        blurFile(analyzer(), {input, scratch_ / "out.mp4"});
        const cv::Rect around(2900, 900, 200, 200);
        QCOMPARE(analyzer().analyse(readAll(input).at(0).pixels(around)).size(), 1U);
        QVERIFY(analyzer().analyse(readAll(scratch_ / "out.mp4").at(0).pixels(around)).empty());
    }

    void aKeptPersonStaysRecognisedAndTheOtherIsHidden() {
        const fs::path input = writeVideo(scratch_ / "pair.mp4", sideBySide, 40);
        QCOMPARE(blurFile(analyzer(), {input, scratch_ / "out.mp4", {hopper}, known_}).size(), usualWarnings_);
        const std::vector<Frame> frames = readAll(scratch_ / "out.mp4");
        QCOMPARE(frames.size(), 40U);
        for (int i = 0; i < 40; ++i) {
            const std::vector<Face> faces = analyseStill(analyzer(), frames[i], known_).faces;
            MIEN_AT_MOST(std::abs(frames[i].seconds - i / 30.0), 0.001);
            QCOMPARE(nameAt(faces, faceOf(sideBySide(i)[1])), "Hopper");
            QVERIFY(!faceAt(faces, faceOf(sideBySide(i)[0])));
        }
    }

    void someoneWhoPassesBehindAKeptPersonIsNeverSeen() {
        const fs::path input = writeVideo(scratch_ / "crossing.mp4", crossing, 120);
        blurFile(analyzer(), {input, scratch_ / "out.mp4", {hopper}, known_});
        const std::vector<Frame> frames = readAll(scratch_ / "out.mp4");
        for (int i = 0; i < 120; i += 2)
            for (const Face& face : analyseStill(analyzer(), frames[i], known_).faces)
                QVERIFY2(face.detection.box.contains(faceOf(crossing(i)[1])), qPrintable(QString::number(i)));
    }

    void soundIsCarriedOverUnchangedAndMetadataIsNot() {
        const fs::path input = scratch_ / "sound.mp4";
        QVERIFY(runTool("ffmpeg", {"-v", "error", "-i", writeVideo(scratch_ / "silent.mp4", sideBySide, 15), "-f",
                                   "lavfi", "-i", "sine=d=0.5", "-metadata", "title=secret", input}));
        QCOMPARE(blurFile(analyzer(), {input, scratch_ / "out.mp4"}).size(), usualWarnings_);
        QVERIFY(readFile(scratch_ / "out.mp4").find("secret") == std::string::npos);
        const auto soundOf = [&](const fs::path& file) {
            return runTool("ffmpeg", {"-v", "error", "-y", "-i", file, "-vn", "-f", "s16le", scratch_ / "sound"})
                       ? readFile(scratch_ / "sound")
                       : "";
        };
        QVERIFY(soundOf(input).size() > 40'000);
        QVERIFY(soundOf(scratch_ / "out.mp4") == soundOf(input));
    }

    void aPhotosAnalysisCanBeCancelled() {
        std::stop_source cancel;
        cancel.request_stop();
        MIEN_CONTAINS(errorOf([&] { analyseStill(analyzer(), {scene(sideBySide(0))}, known_, cancel.get_token()); }),
                      "Cancelled");
    }

    void cancellingLeavesAnExistingFileAsItWas() {
        const fs::path input = writeVideo(scratch_ / "long.mp4", sideBySide, 20);
        for (const double when : {0.2, 0.9}) {
            const fs::path output = scratch_.write("kept.mp4", "precious");
            std::stop_source cancel;
            const Progress progress{[&](double done) {
                                        if (done > when)
                                            cancel.request_stop();
                                    },
                                    cancel.get_token()};
            MIEN_CONTAINS(errorOf([&] { blurFile(analyzer(), {input, output}, progress); }), "Cancelled");
            QCOMPARE(readFile(output), "precious");
        }
    }
};

QTEST_GUILESS_MAIN(BlurTest)
#include "blur_test.moc"
