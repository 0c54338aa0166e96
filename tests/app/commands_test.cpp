#include "models/core/kernels.h"
#include "tests/support/albums.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/seeded_mobilenet.h"
#include "tests/support/stream_server.h"
#include "tests/support/testing.h"
#include "vision/digest.h"
#include "vision/locations.h"
#include "vision/privacy/plan_file.h"
#include "vision/sources/photo.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class CommandsTest : public QObject, ProgramUser {
    Q_OBJECT

    fs::path collins_ = writePhoto(files_ / "[a,b] collins.jpg", portrait(Who::Collins));
    fs::path hopper_ = writePhoto(files_ / "hopper.jpg", portrait(Who::Hopper));
    fs::path pair_ = writePhoto(files_ / "pair.png", scene(sideBySide(0)));
    fs::path clip_ = writeVideo(files_ / "clip.mp4", sideBySide, 45);

private Q_SLOTS:
    void init() { startAfresh(); }

    void aPhotoGivesTheDocumentedFields() {
        const Run run = mien({"--min-face", "40", "analyze", collins_.filename(), "--descriptors"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.records().at(0).keys(), QStringList({"faces", "frame", "height", "source", "time", "width"}));
        QCOMPARE(run.face().keys(),
                 QStringList({"age", "box", "descriptor", "distance", "embeddings", "expression", "expressions",
                              "gender", "gender_probability", "landmarks", "name", "pose", "score"}));
        QCOMPARE(run.face()["landmarks"].toArray().size(), 68);
        QCOMPARE(run.face()["descriptor"].toArray().size(), 128);
        QCOMPARE(run.face()["expression"], "happy");
        QVERIFY(run.face()["name"].isNull());
        QVERIFY(fs::is_empty(home_->path()));
    }

    void foldersAreGroupedAndSearched() {
        const fs::path folder = writeAlbum(files_ / "album");
        fs::copy_file(folder / "Collins1.jpg", files_ / "album/later/again.jpg");
        const QJsonArray groups =
            QJsonDocument::fromJson(mien({"group", "album", "album/later", "--json"}).output.toUtf8()).array();
        QCOMPARE(groups.size(), 2);
        QVERIFY(groups[0][u"name"].isNull() && groups[0][u"faces"].toArray().size() == 4);
        QCOMPARE(groups[1][u"faces"][0].toObject().keys(), QStringList({"box", "source"}));
        const QString hoppers = "album/CollinsHopper4.jpg\nalbum/later/Hopper1.jpg\nalbum/later/Hopper2.jpg\n";
        QCOMPARE(mien({"find", hopper_, "album"}).output, hoppers);
        QVERIFY(fs::is_empty(home_->path()));
        MIEN_CONTAINS(mien({"find", "Grace", "album"}).errors, "neither an enrolled person nor a photo");
        MIEN_CONTAINS(mien({"group", "album", "--save-crops", "album"}).errors, "new or empty folder");

        mien({"enroll", "Grace", hopper_});
        QCOMPARE(mien({"find", "Grace", "album", "--remember"}).output, hoppers);
        QCOMPARE(mien({"find", collins_, "album", "--copies"}).output.count('\n'), 5);
        files_.write("album/torn.jpg", "torn");
        const Run listed = mien({"group", "album"});
        QCOMPARE(listed.status, 1);
        MIEN_CONTAINS(listed.errors, "torn.jpg");
        MIEN_CONTAINS(listed.output, "Grace: 3 photos\n  album/CollinsHopper4.jpg\n");
        MIEN_CONTAINS(mien({"gallery", "remove", "Grace"}).output, "3 faces from the remembered folders");
        QCOMPARE(mien({"find", hopper_, "album"}).output, "");

        fs::remove_all(folder);
        MIEN_CONTAINS(mien({"folders", "list"}).output, "/album\n");
        QCOMPARE(mien({"folders", "forget", "album/"}).status, 0);
        QCOMPARE(mien({"folders", "list"}).output, "");
    }

    void inputsKeepTheirOrderAndAFailureItsPlace() {
        const Run run = mien({"analyze", hopper_, "absent.jpg", clip_, pair_});
        QCOMPARE(run.status, 1);
        MIEN_CONTAINS(run.errors, "absent.jpg doesn't exist");
        const QList<QJsonObject> records = run.records();
        QCOMPARE(records.size(), 48);
        QCOMPARE(records[1].keys(), QStringList({"error", "source"}));
        QCOMPARE(records[46]["frame"], 44);
        QVERIFY(run.face(46).contains("track"));
        QCOMPARE(records[47]["faces"].toArray().size(), 2);
    }

    void wrongUsageGives2AndHelpGives0() {
        for (const std::vector<std::string>& words :
             std::vector<std::vector<std::string>>{{"analyze"},
                                                   {"analyze", "--nope", "x"},
                                                   {"analyze", "x", "--min-face", "5"},
                                                   {"gallery"},
                                                   {"compare", "a"},
                                                   {"visits"},
                                                   {"x", "analyze", "y"},
                                                   {"analyze", "x", "--matching", "loose"},
                                                   {"rtsp://me:hunter2@host", "rtsp://me:hunter2@host"}}) {
            const Run run = mien(words);
            QCOMPARE(run.status, 2);
            QVERIFY(run.output.isEmpty() && !run.errors.isEmpty() && !run.errors.contains("hunter2"));
        }
        MIEN_CONTAINS(mien({"--help"}).output, "analyze");
        QCOMPARE(mien({"--version"}).status, 0);
        MIEN_CONTAINS(mien({"demo"}).errors, "no display");
    }

    void aPasswordIsNotPrintedByACommandThatWantsAFile() {
        for (const std::string url : {"rtsp://me:hunter2@127.0.0.1/live", "me:hunter2@127.0.0.1/live"}) {
            for (const Run& run :
                 {mien({"compare", url, url}), mien({"gallery", "import", url}), mien({"blur", url, "out.mp4"})}) {
                QCOMPARE(run.status, 1);
                QVERIFY(!(run.output + run.errors).contains("hunter2"));
            }
        }
    }

    void peopleAreEnrolledNamedAndEdited() {
        MIEN_CONTAINS(mien({"enroll", "A", writePhoto(files_ / "wall.jpg", scene({}))}).errors, "No face was found");
        const Run several = mien({"enroll", "A", pair_});
        QCOMPARE(several.status, 1);
        MIEN_CONTAINS(several.errors, "--face");
        QCOMPARE(mien({"enroll", "visits", pair_, "--face", "2"}).status, 0);
        QCOMPARE(mien({"enroll", "[a,b]", clip_, "--face", "1"}).status, 0);
        QCOMPARE(mien({"analyze", hopper_}).face()["name"], "visits");
        QCOMPARE(mien({"analyze", collins_, "--matching", "Strict"}).face()["name"], "[a,b]");

        const Run twin = mien({"enroll", "Twin", hopper_});
        QCOMPARE(twin.status, 0);
        MIEN_CONTAINS(twin.errors, "looks like visits");
        QCOMPARE(mien({"gallery", "merge", "Twin", "visits"}).status, 0);
        QCOMPARE(mien({"gallery", "rename", "visits", "山田"}).status, 0);
        QCOMPARE(mien({"gallery", "remove", "[a,b]"}).status, 0);
        QCOMPARE(mien({"gallery", "remove", "[a,b]"}).status, 1);
        QCOMPARE(mien({"gallery", "export", *home_ / "out.json"}).status, 0);
        QCOMPARE(mien({"gallery", "--gallery", *home_ / "other.db", "import", *home_ / "out.json"}).status, 0);
        QCOMPARE(mien({"gallery", "list", "--json", "--gallery", *home_ / "other.db"}).output,
                 "[{\"name\":\"山田\",\"samples\":2}]\n");
        MIEN_CONTAINS(mien({"gallery", "check"}).output, "mien/gallery.db is whole: 1 person and 2 samples");
    }

    void photosAreCompared() {
        MIEN_CONTAINS(mien({"compare", collins_, hopper_}).output, "Different people");
        QCOMPARE(mien({"compare", "--json", hopper_, pair_}).records().at(0)["same"], true);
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

    void renderingNeedsNoDisplay() {
        QCOMPARE(mien({"analyze", pair_, "--render", "drawn.png"}).status, 0);
        const double change = difference(readPhoto(files_ / "drawn.png"), readPhoto(pair_));
        QVERIFY(change > 0.5 && change < 15);
        QCOMPARE(mien({"analyze", clip_, "--render", "drawn.mp4"}).records().size(), 45);
        QCOMPARE(readAll(files_ / "drawn.mp4").size(), 45U);
        MIEN_CONTAINS(mien({"analyze", clip_, "--render", clip_}).errors, "also the input");
    }

    void ctrlCLeavesCompleteOutput() {
        const StreamServer server(StreamServer::Protocol::Http, scene(sideBySide(0)));
        const Run run = mien({"analyze", server.url("me:hunter2@"), "--render", "live.mp4"},
                             [](const QString& printed) { return printed.count('\n') > 5; });
        QCOMPARE(run.status, 0);
        QVERIFY(run.output.endsWith("}\n") && !(run.output + run.errors).contains("hunter2"));
        QCOMPARE(std::ssize(readAll(files_ / "live.mp4")), run.records().size());

        mien({"enroll", "Grace", hopper_});
        mien({"gallery", "keep-visits", "7"});
        const auto isStored = [&](const QString&) {
            return !Gallery(*home_ / "mien/gallery.db", Access::Read).visits().empty();
        };
        const Run visits = mien({"visits", server.url()}, isStored);
        QCOMPARE(visits.status, 0);
        MIEN_CONTAINS(visits.output, "\nGrace,2");
        // The two arrive in the same frame, so either may be listed first.
        const auto rowsOf = [](const Run& printed) {
            QStringList rows = printed.output.split('\n');
            rows.sort();
            return rows;
        };
        QCOMPARE(rowsOf(mien({"visits", "--stored"})), rowsOf(visits));
    }

    void liveCommandsStopNamingSomeoneWhoIsErased() {
        for (const std::string command : {"analyze", "visits"}) {
            const StreamServer server(StreamServer::Protocol::Http, scene({{Who::Hopper, {320, 180}}}));
            mien({"enroll", "Grace", hopper_});
            mien({"gallery", "keep-visits", "7"});
            const auto stored = [&] { return Gallery(*home_ / "mien/gallery.db", Access::Read).visits(); };
            bool isErased = false;
            const Run run = mien({command, server.url()}, [&](const QString& printed) {
                if (!isErased && (printed.contains("Grace") || !stored().empty()))
                    isErased = mien({"gallery", "remove", "Grace"}).status == 0;
                return isErased && (printed.right(2000).contains("\"name\":null") || !stored().empty());
            });
            QCOMPARE(run.status, 0);
            QVERIFY(isErased);
            if (command == "visits")
                QVERIFY(!run.output.contains("Grace") && run.output.contains("\n,2"));
            else
                QVERIFY(run.face(static_cast<int>(run.records().size()) - 1)["name"].isNull());
        }
    }

    void severalLiveInputsAreAnalysedSideBySide() {
        const StreamServer first(StreamServer::Protocol::Http, scene({}));
        const StreamServer second(StreamServer::Protocol::Http, scene({}));
        const std::vector<std::string> inputs{first.url(), second.url(), hopper_};
        const auto hasAll = [&](const QString& printed) {
            return std::ranges::all_of(inputs,
                                       [&](const std::string& input) { return printed.contains(toQString(input)); });
        };
        const Run run = mien({"analyze", inputs[0], inputs[1], inputs[2]}, hasAll);
        QCOMPARE(run.status, 0);
        QVERIFY(hasAll(run.output));
        for (const QJsonObject& record : run.records())
            QVERIFY(record.contains("faces"));
    }

    void aLiveInputThatNeverWorksEndsTheCommand() {
        StreamServer server(StreamServer::Protocol::Http, scene({}));
        server.behaviour = StreamServer::Behaviour::Refuse;
        for (const Run& run : {mien({"analyze", server.url()}), mien({"visits", server.url()}),
                               mien({"analyze", server.url(), "--render", "never.mp4"})}) {
            QCOMPARE(run.status, 1);
            QCOMPARE(run.errors.count("wants a user name"), 1);
        }
        QVERIFY(!fs::exists(files_ / "never.mp4"));
    }

    void everyCommandThatSearchesPhotosHeedsTheSmallestFace() {
        // The small face makes the photo ambiguous.
        const fs::path photo = writePhoto(files_ / "people/Grace.png",
                                          scene({{Who::Collins, {100, 180}, 0.25}, {Who::Hopper, {400, 180}, 0.9}}));
        for (std::vector<std::string> words : std::vector<std::vector<std::string>>{
                 {"gallery", "import", "people"}, {"enroll", "Grace", "people"}, {"compare", photo, hopper_}}) {
            MIEN_CONTAINS(mien(words).errors, "has 2 faces");
            words.insert(words.end(), {"--min-face", "90"});
            QCOMPARE(mien(words).errors, "");
        }
    }

    void verboseAddsTheLibrariesMessagesButNoNamesOrPasswords() {
        StreamServer server(StreamServer::Protocol::Http, scene({}));
        server.behaviour = StreamServer::Behaviour::Refuse;
        mien({"enroll", "Grace", hopper_});
        const std::vector<std::string> words{"analyze",
                                             files_.write("Grace Hopper.mp4", readFile(clip_).substr(0, 300)),
                                             server.url("me:hunter2@"), hopper_};
        std::vector<std::string> verbose = words;
        verbose.emplace_back("--verbose");
        const Run quiet = mien(words);
        QStringList added = mien(verbose).errors.split('\n');
        for (const QString& line : quiet.errors.split('\n'))
            QVERIFY2(added.removeAll(line) > 0 && !line.contains("FFmpeg"), qPrintable(line));
        for (const char* fact : {bestKernels().name, "SQLite", "FFmpeg: mov", "wants a user name", "people: 1"})
            MIEN_CONTAINS(added.join('\n'), fact);
        QVERIFY(added.filter(QRegularExpression("Grace|opper|hunter2|127.0.0.1")).isEmpty());
    }

    void withoutYuNetAllWorksOnMtcnnAndSaysSo() {
        fs::copy(dataFolder(), *home_ / "data", fs::copy_options::recursive);
        fs::remove(*home_ / "data/weights/yunet_n_dynamic.onnx");
        environment_.insert("MIEN_DATA_DIR", toQString(*home_ / "data"));
        MIEN_CONTAINS(mien({"--version"}).output, "without YuNet");
        const Run asked = mien({"analyze", pair_, "--detector", "yunet"});
        MIEN_CONTAINS(asked.errors, "without YuNet");
        QCOMPARE(asked.output, mien({"analyze", pair_, "--detector", "mtcnn"}).output);
        QCOMPARE(asked.records().at(0)["faces"].toArray().size(), 2);
        MIEN_CONTAINS(mien({"blur", pair_, "out.png"}).errors, "without YuNet");
    }

    void anOlderGalleryIsUpgradedOrIfItCannotBeWrittenStillNames() {
        const fs::path file = *home_ / "old.db";
        fs::copy_file(MIEN_TEST_DATA "/gallery-v1.db", file);
        // Permissions don't bind root, but SQLite writes to no file whose write version it doesn't know.
        std::string bytes = readFile(file);
        bytes[18] = 3;
        const Run readOnly = mien({"analyze", collins_, "--gallery", home_->write("locked.db", bytes)});
        QCOMPARE(readOnly.status, 0);
        QCOMPARE(readOnly.face()["name"], "Eileen Collins");
        MIEN_CONTAINS(readOnly.errors, "matched less well");
        QVERIFY(readFile(*home_ / "locked.db") == bytes);

        MIEN_CONTAINS(mien({"analyze", collins_, "--gallery", file}).errors, "up to date; 0 to go");
        const Run again = mien({"analyze", collins_, "--gallery", file});
        QCOMPARE(again.face()["name"], "Eileen Collins");
        QCOMPARE(again.errors, "");
    }

    void likelyMistakesAreWarnedOf() {
        MIEN_CONTAINS(mien({"enroll", "Z", collins_, hopper_}).errors, "hopper.jpg doesn't look like");
        MIEN_CONTAINS(mien({"enroll", "Grace", pair_, hopper_}).output, "Added 2 samples");
        MIEN_CONTAINS(mien({"analyze", hopper_, "--gallery", "typo.db"}).errors, "typo.db doesn't exist");
    }

    void numbersAreTheSameInADecimalCommaLocale() {
        QVERIFY(runTool("localedef", {"-i", "de_DE", "-f", "UTF-8", files_ / "de_DE.UTF-8"}));
        const auto outputs = [&] {
            fs::remove(*home_ / "mien/gallery.db");
            mien({"gallery", "import", "people.json"});
            return mien({"analyze", pair_, "--descriptors", "--render", "drawn.jpg"}).output +
                   mien({"visits", clip_}).output + mien({"compare", hopper_, collins_}).output;
        };
        mien({"enroll", "Grace", hopper_});
        mien({"gallery", "export", "people.json"});
        const QString usual = outputs();
        MIEN_CONTAINS(usual, "\"name\":\"Grace\"");
        environment_.insert("LOCPATH", toQString(files_.path()));
        environment_.insert("LC_ALL", "de_DE.UTF-8");
        QCOMPARE(outputs(), usual);
    }

    void aUsersOwnClassifierIsUsedAndTimed() {
        const fs::path model = writeSeededMobileNet(home_->path());
        home_->write("labels.txt", "a\nb\nc\nd\ne\nf\ng\n");
        QCOMPARE(
            mien({"analyze", hopper_, "--expression-model", model}).face()["expressions"].toObject().keys().join(""),
            "abcdefg");
        const QJsonObject bench = mien({"bench", "--json", "--expression-model", model}).records().at(0);
        QCOMPARE(bench["target"], bestKernels().name);
        QCOMPARE(bench["networks"].toObject().size(), warningOfMissingYuNet() ? 11 : 12);
    }

    void standardInputIsReadLikeAFile() {
        convertVideo(clip_, {"-c", "copy"}, files_ / "clip.ts");
        convertVideo(clip_, {"-c", "copy"}, files_ / "index-last.mp4");
        for (const QString name : {"pair.png", "hopper.jpg", "clip.ts", "index-last.mp4"}) {
            const QString expected = mien({"analyze", name.toStdString()}).output.replace(name, "-");
            QCOMPARE(shell("cat " + name + R"( | "$0" analyze -)").output, expected);
            QCOMPARE(shell(R"("$0" analyze - <)" + name).output, expected);
        }
        QCOMPARE(shell(R"(cat clip.ts | "$0" blur - piped.mp4 && cat hopper.jpg | "$0" enroll Grace -)").status, 0);
        QCOMPARE(readAll(files_ / "piped.mp4").size(), 45U);
        MIEN_CONTAINS(shell(R"(true | "$0" analyze -)").errors, "Standard input is empty");
    }

    void oneSignalEndsACommandThatIsBlockedOnAPipe() {
        // Neither pipe is ever read, written or closed. 137 would be the kill that follows.
        QCOMPARE(
            shell(R"(mkfifo in; exec 3<>in; timeout --foreground --preserve-status -k 60 2 "$0" analyze - <&3)").status,
            1);
        QCOMPARE(shell(R"(mkfifo out; exec 3<>out; head -c 65536 /dev/zero >&3
                          timeout --foreground --preserve-status -k 60 3 "$0" analyze demo >&3 2>&3)")
                     .status,
                 1);
    }

    void aRecordingSurvivesTwoSignalsAtOnceAndAKill() {
        const QString start =
            R"("$0" analyze demo --render $file >lines & until grep -qs '"time":[3-9]' lines; do sleep 0.1; done; )";
        QCOMPARE(shell("file=ended.mp4; rm -f lines; " + start + "kill $!; sleep 0.001; kill $!; wait $!").status, 0);
        QVERIFY(readAll(files_ / "ended.mp4").back().seconds > 2);
        shell("file=killed.mp4; rm -f lines; " + start + "kill -9 $!");
        const std::unique_ptr<Source> source = openSource(files_ / "killed.mp4");
        source->seek(0.9);
        QVERIFY(source->read({}));
    }

    void aFileOverHttpEndsTheCommand() {
        const WebServer server(WebServer::filesIn(files_.path()));
        const Run run = mien({"analyze", server.url("/clip.mp4")});
        QCOMPARE(run.status, 0);
        QVERIFY(!run.records().isEmpty() && run.records().size() <= 45);
    }

    void whatWasPassedOverOrReadInPartIsTold() {
        const Scratch folder;
        folder.write("clip.mp4", readFile(clip_));
        convertVideo(clip_, {"-frames", "2", "-f", "apng"}, folder / "moving.png");
        for (const std::vector<std::string>& command :
             {std::vector<std::string>{"analyze"}, {"enroll", "A", "--face", "1"}, {"gallery", "import"}}) {
            std::vector<std::string> words = command;
            words.push_back(folder.path());
            const QString errors = mien(words).errors;
            MIEN_CONTAINS(errors, ": 1, such as clip.mp4");
            MIEN_CONTAINS(errors, "moving.png holds several pictures");
        }
        MIEN_CONTAINS(mien({"blur", folder / "moving.png", folder / "out.png"}).errors, "holds several pictures");
    }

    void eyesAndCsvAreThereWhenAskedFor() {
        QVERIFY(!mien({"analyze", collins_}).face().contains("eyes"));
        const QJsonObject eyes = mien({"analyze", "--eyes", collins_}).face()["eyes"].toObject();
        QVERIFY(eyes["open"].toBool() && eyes["gaze"].toArray().size() == 2 && !eyes.contains("blinks"));
        QCOMPARE(eyes["lids"].toArray().at(1).toArray().size(), 16);

        writeVideo(files_ / "=pair.mp4", sideBySide, 4);
        const Run run = mien({"analyze", "--csv", "=pair.mp4", "absent.jpg", hopper_});
        QCOMPARE(run.status, 1);
        MIEN_CONTAINS(run.errors, "absent.jpg");
        const QStringList rows = run.output.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(rows.size(), 1 + 4 * 2 + 1);
        QVERIFY(rows[0].startsWith("source,frame,time,track,name,") && rows[8].startsWith("'=pair.mp4,3,0.100000,"));
        QCOMPARE(mien({"analyze", "--csv", "--descriptors", hopper_}).status, 2);
        QVERIFY(
            mien({"visits", "--with-blinks", "=pair.mp4"}).output.startsWith("name,arrived,left,seconds,blinked\n"));
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "commands_test.moc"
