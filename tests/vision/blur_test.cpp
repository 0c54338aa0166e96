#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/hiding/blur_file.h"
#include "vision/hiding/blur_folder.h"
#include "vision/media/photos/photo.h"
#include "vision/pipeline/analyse.h"

using namespace mien;
using namespace mien::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

class BlurTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    AnalysisSettings known_{.matcher = matcherOf({Who::Collins, Who::Hopper})};
    static constexpr std::int64_t hopper = 2;

    cv::Mat blurred(const cv::Mat& photo, const std::set<PersonId>& kept = {}) {
        blurFile(analyzer(), {writePhoto(scratch_ / "in.bmp", photo), {scratch_ / "out.bmp", true}, kept, known_});
        return readPhoto(scratch_ / "out.bmp");
    }

    /// A letter a frame for one portrait of the script: # if it is hidden, a dot if shown, and else a question mark.
    static std::string verdictsOn(const fs::path& copy, const Script& script, std::size_t portrait) {
        std::string verdicts;
        for (const Frame& frame : readAll(copy)) {
            const std::vector<Placed> placed = script(cvRound(frame.seconds * 30));
            verdicts += isHidden(frame.pixels, scene(placed), placed.at(portrait))  ? '#'
                        : isShown(frame.pixels, scene(placed), placed.at(portrait)) ? '.'
                                                                                    : '?';
        }
        return verdicts;
    }

private Q_SLOTS:
    void init() { fs::remove(scratch_ / "out.mp4"); }

    void onePlanIsRenderedTwiceWithoutAnotherSearch() {
        const fs::path input = writeVideo(scratch_ / "plan.mp4", sideBySide, 5);
        CoverPlan plan = findCovers(analyzer(), {input, {}}).plan;
        for (const bool visible : {false, true}) {
            for (auto& [number, track] : plan.tracks)
                track.isVisible = visible;
            CopyWriter copy({scratch_ / "out.mp4", true}, {SourceKind::Video, input});
            renderCovers(plan, input, copy);
            QCOMPARE(verdictsOn(scratch_ / "out.mp4", sideBySide, 1), visible ? "....." : "#####");
        }
        const fs::path other = writeVideo(scratch_ / "other.mp4", crossing, 5);
        CopyWriter copy(scratch_ / "never.mp4", {SourceKind::Video, other});
        MIEN_CONTAINS(errorOf([&] { renderCovers(plan, other, copy); }), "made for another file");
        QVERIFY(!fs::exists(scratch_ / "never.mp4"));
    }

    void aPlanWhoseCoversWouldMissIsRefused() {
        const auto errorWith = [&](const fs::path& input, const CoverPlan& plan) {
            const Scratch folder;
            CopyWriter copy(folder / input.filename(), {kindOf(input), input});
            const std::string error = errorOf([&] { renderCovers(plan, input, copy); });
            return fs::is_empty(folder.path()) ? error : "it was written";
        };
        for (const fs::path& input : {writeVideo(scratch_ / "fit.mp4", sideBySide, 5),
                                      writePhoto(scratch_ / "fit.png", scene(sideBySide(0)))}) {
            const CoverPlan fitting = findCovers(analyzer(), {input, {}}).plan;
            QCOMPARE(errorWith(input, fitting), "it was written");
            for (const cv::Size size : {cv::Size(360, 640), {1280, 720}, {640, 361}}) {
                CoverPlan plan = fitting;
                plan.size = size;
                MIEN_CONTAINS(errorWith(input, plan), "has 640x360");
            }
            for (const double seconds : {-1.0, 0.2}) {
                CoverPlan plan = fitting;
                plan.tracks[9] = {CoverTrack::Kind::Drawn, {{{seconds, {0, 0, 30, 30}}}}};
                MIEN_CONTAINS(errorWith(input, plan), "Track 9 of the plan");
            }
            CoverPlan plan = fitting;
            plan.lastSeconds = 133;
            MIEN_CONTAINS(errorWith(input, plan), "ends at 133 s");
            plan = fitting;
            ++plan.frames;
            MIEN_CONTAINS(errorWith(input, plan), "frames that were searched");
        }
    }

    void aPhotoLosesItsFacesHairAndMetadata() {
        const cv::Mat before = scene(sideBySide(0));
        std::string bytes = readFile(writePhoto(scratch_ / "in.jpg", before));
        const fs::path input = scratch_.write("in.jpg", bytes.insert(2, "\xFF\xE1\0\x0E"
                                                                        "Exif\0\0secret"s));
        QVERIFY(blurFile(analyzer(), {input, scratch_ / "out.jpg"}).warnings.empty());
        QVERIFY(readFile(scratch_ / "out.jpg").find("secret") == std::string::npos);
        const cv::Mat after = readPhoto(scratch_ / "out.jpg");
        for (const Placed& placed : sideBySide(0))
            QVERIFY(isHidden(after, before, placed));
        const cv::Rect hair(cv::Point(faceOf(sideBySide(0)[0])) - cv::Point(15, 75), cv::Size(30, 20));
        QVERIFY(difference(after(hair), before(hair)) > 10);
        MIEN_AT_MOST(difference(after.rowRange(300, 360), before.rowRange(300, 360)), 3);
    }

    void aFaceIsHiddenAtAnyAngleAndInTheDark() {
        for (int degrees = 0; degrees < 360; degrees += 30) {
            const Placed placed{degrees % 60 == 0 ? Who::Collins : Who::Hopper, {320, 180}, 0.7, 1.0 * degrees};
            const cv::Mat photo = scene({placed});
            QVERIFY2(isHidden(blurred(photo), photo, placed), qPrintable(QString::number(degrees)));
        }
        const Placed placed{Who::Hopper, {320, 180}};
        const cv::Mat dim = scene({placed}) / 20;
        QVERIFY(isHidden(blurred(dim), dim, placed));
        cv::Mat backlit(dim.size(), CV_8UC3, cv::Scalar::all(255));
        const cv::Rect head = boxAround(faceOf(placed), {130, 160});
        dim(head).copyTo(backlit(head));
        QVERIFY(isHidden(blurred(backlit), backlit, placed));
    }

    void aSmallFaceInALargePhotoIsHidden() {
        const Placed small{Who::Collins, {3000, 2000}, 0.3};
        const cv::Mat photo = scene({small}, {4000, 3000});
        QVERIFY(isHidden(blurred(photo), photo, small));
    }

    void aSmallFaceInA4kVideoIsHidden() {
        const Placed small{Who::Collins, {3000, 1000}, 0.3};
        const cv::Mat picture = scene({small}, {3840, 2160});
        const fs::path input = scratch_ / "4k.mp4";
        QVERIFY(runTool("ffmpeg", {"-v", "error", "-loop", "1", "-i", writePhoto(scratch_ / "4k.jpg", picture),
                                   "-frames", "2", input}));
        blurFile(analyzer(), {input, scratch_ / "out.mp4"});
        QVERIFY(isShown(readAll(input).at(0).pixels, picture, small));
        QVERIFY(isHidden(readAll(scratch_ / "out.mp4").at(0).pixels, picture, small));
    }

    void aFaceIsHiddenFromTheEdgeOnEvenIfItLiesSideways() {
        const Script entering = [](int frame) {
            const auto x = static_cast<float>(6 * frame);
            return std::vector<Placed>{{Who::Collins, {x - 10, 170}, 0.6}, {Who::Hopper, {615 - x, 270}, 0.6, 90}};
        };
        blurFile(analyzer(), {writeVideo(scratch_ / "entering.mp4", entering, 40), scratch_ / "out.mp4"});
        for (const int portrait : {0, 1})
            QCOMPARE(verdictsOn(scratch_ / "out.mp4", entering, portrait), std::string(40, '#'));
    }

    void aKeptPersonIsClearFromTheFirstFrameAndTheOtherIsHidden() {
        const fs::path input = writeVideo(scratch_ / "pair.mp4", sideBySide, 40);
        const BlurResult result = blurFile(analyzer(), {input, scratch_ / "out.mp4", {hopper}, known_});
        QVERIFY(result.warnings.empty());
        QCOMPARE(result.plan.count(true), 1);
        QCOMPARE(verdictsOn(scratch_ / "out.mp4", sideBySide, 0), std::string(40, '#'));
        QCOMPARE(verdictsOn(scratch_ / "out.mp4", sideBySide, 1), std::string(40, '.'));
        for (int index = 0; const Frame& frame : readAll(scratch_ / "out.mp4"))
            MIEN_AT_MOST(std::abs(frame.seconds - index++ / 30.0), 0.001);

        const cv::Mat photo = scene(sideBySide(0));
        const cv::Mat copy = blurred(photo, {hopper});
        QVERIFY(isHidden(copy, photo, sideBySide(0)[0]) && isShown(copy, photo, sideBySide(0)[1]));
    }

    void aKeptPersonsPlaceIsNotInheritedAcrossACut() {
        const fs::path input = writeVideo(scratch_ / "cut.mp4", cutFromCollinsToHopper, 40);
        blurFile(analyzer(), {input, scratch_ / "out.mp4", {hopper}, known_});
        const std::string verdicts = verdictsOn(scratch_ / "out.mp4", cutFromCollinsToHopper, 0);
        QCOMPARE(verdicts.substr(0, 20), std::string(20, '#'));
        QCOMPARE(verdicts.substr(22), std::string(18, '.'));
    }

    void someoneWhoPassesBehindAKeptPersonIsNeverSeen() {
        const fs::path input = writeVideo(scratch_ / "crossing.mp4", crossing, 120);
        blurFile(analyzer(), {input, scratch_ / "out.mp4", {hopper}, known_});
        const std::vector<Frame> frames = readAll(scratch_ / "out.mp4");
        int inSight = 0;
        int kept = 0;
        for (int index = 0; index < 120; ++index) {
            const std::vector<Placed> both = crossing(index);
            const cv::Mat alone = scene({both[0]});
            if (likenessOfFace(scene(both), alone, both[0]) > 0.3) {
                QVERIFY2(isHidden(frames[index].pixels, alone, both[0]), qPrintable(QString::number(index)));
                ++inSight;
            }
            kept += isShown(frames[index].pixels, scene(both), both[1]) ? 1 : 0;
        }
        QVERIFY(inSight > 50);
        MIEN_AT_MOST(120 - kept, 4);
    }

    void aFoldersCopiesKeepItsLayoutAndReplaceNothing() {
        const Scratch folder;
        const std::string photo = readFile(writePhoto(scratch_ / "a.jpg", scene({})));
        for (const char* name :
             {"in/a.JPG", "in/b.heic", "in/b.jpg", "in/c.heic", "in/out/old.jpg", "in/sub/no suffix"})
            folder.write(name, photo);
        for (const char* name : {"in/sub/clip.avi", "in/sub/clip.MOV", "in/notes.txt", "in/program.ts", "in/logo.svg"})
            folder.write(name, "text");
        const auto [copies, passedOver, replaced] = copiesOfFolder(folder / "in", folder / "in/out");
        QVERIFY(replaced.empty());
        QStringList outputs;
        for (const auto& [input, output, older] : copies)
            outputs << toQString(output.path.lexically_relative(folder / "in/out"));
        QCOMPARE(outputs, QStringList({"a.JPG", "b.heic.jpg", "b.jpg", "c.jpg", "sub/clip.MOV", "sub/clip.mp4",
                                       "sub/no suffix.jpg"}));
        MIEN_CONTAINS(passedOver.at(0).what(), "logo.svg");
        MIEN_CONTAINS(errorOf([&] { copiesOfFolder(folder / "in", folder / "in/sub/.."); }), "replace the originals");
        folder.write("in/in/a.JPG", photo);
        MIEN_CONTAINS(errorOf([&] { copiesOfFolder(folder / "in", folder.path()); }), "would replace the original");
    }

    void theOlderCopiesOfAFileAreKnownUnderAnyNameThatTheyHad() {
        const Scratch folder;
        const std::string photo = readFile(writePhoto(scratch_ / "a.jpg", scene({})));
        for (const char* name : {"in/a.jpg", "in/b.heic", "in/c.heic", "in/c.jpg", "in/d.avi", "in/new.jpg"})
            folder.write(name, photo);
        for (const char* name : {"out/a.jpg", "out/b.jpg", "out/c.heic.jpg", "out/c.jpg", "out/d.mp4", "out/e.jpg"})
            folder.write(name, photo);
        for (const char* name : {"in/a.jpg", "in/b.heic", "in/c.heic", "in/d.avi"})
            folder.write(name, "damaged");
        QStringList found;
        const FolderCopies listed = copiesOfFolder(folder / "in", folder / "out");
        for (const auto& [input, output, older] : listed.copies) {
            QCOMPARE(output.mayReplace, fs::exists(output.path));
            for (const fs::path& file : older)
                found << toQString(input.filename()) + '>' + toQString(file.filename());
        }
        QCOMPARE(found,
                 QStringList({"a.jpg>a.jpg", "b.heic>b.jpg", "c.heic>c.heic.jpg", "c.jpg>c.jpg", "d.avi>d.mp4"}));
    }

    void soundIsCarriedOverUnchangedAndMetadataIsNot() {
        const fs::path input = scratch_ / "sound.mp4";
        QVERIFY(runTool("ffmpeg", {"-v", "error", "-i", writeVideo(scratch_ / "silent.mp4", sideBySide, 15), "-f",
                                   "lavfi", "-i", "sine=d=0.5", "-metadata", "title=secret", input}));
        QVERIFY(blurFile(analyzer(), {input, scratch_ / "out.mp4"}).warnings.empty());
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
            MIEN_CONTAINS(errorOf([&] { blurFile(analyzer(), {input, {output, true}}, progress); }), "Cancelled");
            QCOMPARE(readFile(output), "precious");
        }
    }
};

QTEST_GUILESS_MAIN(BlurTest)
#include "blur_test.moc"
