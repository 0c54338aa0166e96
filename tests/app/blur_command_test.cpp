#include "tests/support/sample_user.h"
#include "vision/digest.h"
#include "vision/privacy/plan_file.h"
#include "vision/sources/photo.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class BlurCommandTest : public QObject, SampleUser {
    Q_OBJECT

private Q_SLOTS:
    void init() { startAfresh(); }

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
            options.insert(options.begin(), {"blur", pair_, "out.png"});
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
        MIEN_CONTAINS(mien({"blur", hopper_, "out.png", "--plan", "pair.mienplan"}).errors, "made for another file");
        for (const auto& [option, value] : {std::pair("--style", "swirl"), {"--size", "50"}, {"--keep", "Ada"}})
            QCOMPARE(mien({"blur", pair_, "out.png", "--plan", "pair.mienplan", option, value}).status, 2);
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
