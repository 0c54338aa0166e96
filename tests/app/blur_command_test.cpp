#include "tests/support/sample_user.h"
#include "vision/hiding/plan_file.h"
#include "vision/media/digest.h"
#include "vision/media/photos/photo.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class BlurCommandTest : public QObject, SampleUser {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        startAfresh();
        fs::remove(files_ / "out.png");
    }

    void visitsAndBlurUseTheGallery() {
        mien({"enroll", "=Grace", hopper_});
        const QStringList rows = mien({"visits", clip_}).output.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(rows.size(), 3);
        QVERIFY(rows.contains("'=Grace,0.00,1.47,1.47") && rows.contains(",0.00,1.47,1.47"));
        const Run unknown = mien({"blur", pair_, "out.png", "--keep", "Nobody"});
        QCOMPARE(unknown.status, 1);
        QVERIFY(!fs::exists(files_ / "out.png"));
        MIEN_CONTAINS(mien({"blur", "--keep", "=Grace", pair_, "out.png"}).errors, "Left visible: =Grace, at x 4");
        const cv::Mat copy = readPhoto(files_ / "out.png");
        QVERIFY(isHidden(copy, readPhoto(pair_), sideBySide(0)[0]) &&
                isShown(copy, readPhoto(pair_), sideBySide(0)[1]));
        MIEN_CONTAINS(mien({"blur", pair_, "pair.png"}).errors, "also the input");
    }

    void blurTakesAStyleASizeAndAPlan() {
        const auto blackAfter = [&](std::vector<std::string> options) {
            options.insert(options.begin(), {"blur", pair_, "out.png", "--force"});
            cv::Mat black;
            if (mien(options).status == 0)
                cv::inRange(readPhoto(files_ / "out.png"), cv::Scalar(), cv::Scalar(), black);
            return black.empty() ? -1 : cv::countNonZero(black);
        };
        const int usual = blackAfter({"--style", "Solid"});
        QVERIFY(usual > 20'000 && blackAfter({"--style", "solid", "--size", "150"}) > 1.8 * usual);

        const CoverTrack corner{CoverTrack::Kind::Drawn, {{{0, {0, 0, 30, 30}}}}};
        const CoverPlan plan{digestOfFile(pair_), {640, 360}, 1, 0, {}, {{1, corner}}};
        writePlan(files_ / "pair.mienplan", {plan, pair_});
        QVERIFY(blackAfter({"--plan", "pair.mienplan", "--style", "solid"}) >= 900);
        QVERIFY(isShown(readPhoto(files_ / "out.png"), readPhoto(pair_), sideBySide(0)[0]));
        MIEN_CONTAINS(mien({"blur", hopper_, "other.png", "--plan", "pair.mienplan"}).errors, "made for another file");
        for (const auto& [option, value] : {std::pair("--style", "swirl"), {"--size", "50"}, {"--keep", "Ada"}})
            QCOMPARE(mien({"blur", pair_, "out.png", "--plan", "pair.mienplan", option, value}).status, 2);
    }

    void blurLaysAPictureOverEachFace() {
        const cv::Mat before = readPhoto(pair_);
        cv::Mat ring(64, 64, CV_8UC4, cv::Scalar(0, 0, 255, 255));
        ring({8, 8, 48, 48}).setTo(0);
        writePhoto(files_ / "ring.png", ring);
        files_.write("word.svg", R"(<svg viewBox="0 0 90 90"><text y="20" fill="red">Hi</text></svg>)");
        std::set<std::string> copies;
        for (const char* picture : {"smile", "flower", "cat", "person", "ring.png", "word.svg"}) {
            QCOMPARE(mien({"blur", pair_, "out.png", "--force", "--picture", picture}).status, 0);
            QVERIFY(copies.insert(readFile(files_ / "out.png")).second);
            for (const Placed& placed : sideBySide(0))
                QVERIFY2(likenessOfFace(readPhoto(files_ / "out.png"), before, placed) < 0.2, picture);
        }
        QCOMPARE(mien({"blur", pair_, "out.png", "--force", "--style", "picture"}).status, 0);
        QVERIFY(copies.contains(readFile(files_ / "out.png")));
        files_.write("bad.svg", "<svg");
        for (const char* picture : {"bad.svg", "dog"})
            MIEN_CONTAINS(mien({"blur", pair_, "never.png", "--picture", picture}).errors, picture);
        QCOMPARE(mien({"blur", pair_, "never.png", "--picture", "cat", "--style", "solid"}).status, 2);
        QVERIFY(!fs::exists(files_ / "never.png"));
    }

    void blurCoversWholeHeadsOrSaysThatItCannot() {
        const Run run = mien({"blur", pair_, "out.png", "--heads", "--style", "solid"});
        if (noticeOfBasicBuild()) {
            MIEN_CONTAINS(run.errors, "--heads needs the head detector");
            QVERIFY(run.status == 1 && !fs::exists(files_ / "out.png"));
            return;
        }
        const cv::Point topOfHair = faceOf(sideBySide(0)[0]) - cv::Point2f(0, 82);
        QCOMPARE(readPhoto(files_ / "out.png").at<cv::Vec3b>(topOfHair), cv::Vec3b());
    }

    void blurGoesThroughAFolderPastABadFile() {
        const Scratch folder;
        folder.write("in/a.jpg", "not a photo");
        folder.write("in/sub/pair.png", readFile(pair_));
        const Run run = mien({"blur", folder / "in", folder / "out"});
        QCOMPARE(run.status, 1);
        QVERIFY(run.output.contains(QRegularExpression("^a.jpg: failed\nsub/pair.png: \\d hidden, 0 kept\n$")));
        MIEN_CONTAINS(run.errors, "Wrote 1 of 2 files");
        QVERIFY(isHidden(readPhoto(folder / "out/sub/pair.png"), readPhoto(pair_), sideBySide(0)[0]));

        folder.write("in/pair.png", readFile(pair_));
        MIEN_CONTAINS(mien({"blur", folder / "in", folder / "in/sub"}).errors, "may be an original");
        QVERIFY(readFile(folder / "in/sub/pair.png") == readFile(pair_));
    }

    void noCommandReplacesAFileWithoutForceNorEverAnInput() {
        mien({"enroll", "Grace", hopper_});
        writePlan(files_ / "bare.mienplan", {{digestOfFile(hopper_), readPhoto(hopper_).size(), 1}, hopper_});
        const fs::path shortClip = convertVideo(clip_, {"-frames", "2"}, files_ / "two.mp4");
        files_.write("party/old.jpg", readFile(hopper_));
        const std::vector<std::pair<std::string, std::vector<std::string>>> commands{
            {"old.jpg", {"blur", hopper_, "old.jpg"}},
            {"old.jpg", {"blur", hopper_, "old.jpg", "--plan", "bare.mienplan"}},
            {"old.mp4", {"blur", shortClip, "old.mp4"}},
            {"old.jpg", {"blur", "party", "."}},
            {"old.jpg", {"analyze", hopper_, "--render", "old.jpg"}},
            {"old.mp4", {"analyze", shortClip, "--render", "old.mp4"}},
            {"old.db", {"gallery", "export", "old.db"}},
            {"old.json", {"gallery", "export", "old.json"}},
            {"crops/Grace/old.jpg", {"group", "party", "--save-crops", "crops"}}};
        for (auto [name, words] : commands) {
            const fs::path file = files_.write(name, "precious");
            const Run refused = mien(words);
            QCOMPARE(refused.status, 1);
            MIEN_CONTAINS(refused.errors, "--force");
            QCOMPARE(readFile(file), "precious");
            words.emplace_back("--force");
            QCOMPARE(mien(words).status, 0);
            QVERIFY2(fs::file_size(file) > 1000, name.c_str());
        }

        const fs::path original = files_.write("album/Grace/a.jpg", readFile(hopper_));
        for (const Run& run :
             {mien({"blur", original, original, "--force"}), mien({"blur", "album", "album", "--force"}),
              mien({"analyze", original, "--render", original, "--force"}),
              mien({"group", "album", "--save-crops", "album", "--force"})})
            QCOMPARE(run.status, 1);
        QVERIFY(readFile(original) == readFile(hopper_));
    }

    void anOlderCopyThatStaysIsNamed() {
        const Scratch folder;
        for (const char* name : {"in/a.jpg", "in/b.jpg", "in/c.jpg"})
            folder.write(name, readFile(hopper_));
        QCOMPARE(mien({"blur", folder / "in", folder / "out"}).status, 0);
        folder.write("in/b.jpg", "damaged");
        const Run failed = mien({"blur", folder / "in", folder / "out", "--force"});
        QCOMPARE(failed.status, 1);
        MIEN_CONTAINS(failed.errors, "The older " + (folder / "out/b.jpg").string());
        QCOMPARE(failed.errors.count("The older"), 1);

        convertVideo(clip_, {"-vf", "loop=20:45", "-preset", "ultrafast"}, folder / "in/b long.mp4");
        const Run stopped = mien({"blur", folder / "in", folder / "out", "--force"},
                                 [](const QString& said) { return said.contains("a.jpg"); });
        MIEN_CONTAINS(stopped.errors, "The older " + (folder / "out/c.jpg").string());
        QVERIFY(!stopped.errors.contains("out/a.jpg"));
    }

    void subtitlesAreKeptOnlyIfAskedFor() {
        const fs::path route = files_.write("route.srt", "1\n00:00:00,000 --> 00:00:00,050\nOslo\n");
        const fs::path drone =
            convertVideo(clip_, {"-i", route, "-t", "0.1", "-c:s", "mov_text"}, files_ / "drone.mp4");
        for (std::vector<std::string> words :
             {std::vector<std::string>{"blur", drone}, {"analyze", drone, "--render"}}) {
            words.insert(words.end(), {"shared.mp4", "--force"});
            MIEN_CONTAINS(mien(words).errors, "--keep-subtitles");
            QCOMPARE(readFile(files_ / "shared.mp4").find("Oslo"), std::string::npos);
            words.emplace_back("--keep-subtitles");
            QVERIFY(!mien(words).errors.contains("--keep-subtitles"));
            QVERIFY(readFile(files_ / "shared.mp4").find("Oslo") != std::string::npos);
        }
    }

    void blurStreamsToStandardOutput() {
        convertVideo(clip_, {"-frames", "12"}, files_ / "short.mkv");
        for (const char* line :
             {R"("$0" blur short.mkv - >sent.mkv)", R"(cat short.mkv | "$0" blur - - | cat >sent.mkv)"}) {
            QCOMPARE(shell(line).status, 0);
            const std::vector<Frame> frames = readAll(files_ / "sent.mkv");
            QCOMPARE(frames.size(), 12U);
            for (int index = 0; index < 12; ++index)
                QVERIFY(isHidden(frames[index].pixels, scene(sideBySide(index)), sideBySide(index)[1]));
        }
        const Run live = mien({"blur", "demo", "-"}, [](const QString& sent) { return sent.size() > 3000; });
        QCOMPARE(live.status, 0);
        MIEN_CONTAINS(live.output, "matroska");
        MIEN_CONTAINS(mien({"blur", pair_, "-"}).errors, "is a photo");
        MIEN_CONTAINS(mien({"analyze", clip_, "--render", "-"}).errors, "has the results");
    }
};

QTEST_GUILESS_MAIN(BlurCommandTest)
#include "blur_command_test.moc"
