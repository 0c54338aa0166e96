#include "models/core/kernels.h"
#include "tests/support/albums.h"
#include "tests/support/sample_user.h"
#include "tests/support/seeded_mobilenet.h"
#include "tests/support/stream_server.h"
#include "vision/base/locations.h"
#include "vision/media/photos/photo.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class CommandsTest : public QObject, SampleUser {
    Q_OBJECT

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

    void namesTravelThroughSidecarsAndNarrowASearch() {
        writeAlbum(files_ / "tagged");
        mien({"enroll", "Grace", hopper_});
        mien({"enroll", "Eileen", collins_});
        QCOMPARE(mien({"tag", "tagged", "--exclude", "tagged/later"}).output,
                 "Wrote 4 sidecars; 0 up to date already.\n");
        QCOMPARE(mien({"tag", "tagged"}).output, "Wrote 2 sidecars; 4 up to date already.\n");
        startAfresh();
        QCOMPARE(mien({"find", "Grace", "tagged", "--with", "Eileen"}).output, "tagged/CollinsHopper4.jpg\n");
        QCOMPARE(mien({"find", "Grace", "tagged", "--from", "2019-04", "--to", "2019"}).output.count('\n'), 3);
        QCOMPARE(mien({"find", "Grace", "tagged", "--to", "2019-03"}).output, "");
        QCOMPARE(mien({"find", "Grace", "tagged", "--from", "2019-13"}).status, 2);
        QCOMPARE(mien({"tag", "--remove", "Eileen", "tagged"}).output, "Took Eileen out of 4 sidecars.\n");
        mien({"gallery", "import", "tagged", "--from-tags"});
        QCOMPARE(mien({"gallery", "list"}).output, "Grace\t3 samples\n");
    }

    void namesThatAreNotUtf8StayApartInJson() {
        fs::create_directory(files_ / "old");
        for (const char* name : {"old/p\xE8re.jpg", "old/p\xE9re.jpg"})
            fs::copy_file(hopper_, files_ / name);
        const QList<QJsonObject> records = mien({"analyze", "old"}).records();
        QCOMPARE(records.value(0)["source"], "old/p\\xe8re.jpg");
        QCOMPARE(records.value(1)["source"], "old/p\\xe9re.jpg");
    }

    void foldersAreGroupedAndSearched() {
        const fs::path folder = writeAlbum(files_ / "album");
        fs::copy_file(folder / "Collins1.jpg", files_ / "album/later/again.jpg");
        const QJsonArray groups =
            QJsonDocument::fromJson(mien({"group", "album", "album/later", "--json"}).output.toUtf8()).array();
        QCOMPARE(groups.size(), 2);
        QVERIFY(groups[0][u"name"].isNull() && groups[0][u"faces"].toArray().size() == 4);
        QCOMPARE(groups[1][u"faces"][0].toObject().keys(), QStringList({"box", "source"}));
        const QString hoppers = "album/later/Hopper1.jpg\nalbum/later/Hopper2.jpg\nalbum/CollinsHopper4.jpg\n";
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
        MIEN_CONTAINS(listed.output, "Grace: 3 photos\n  album/later/Hopper1.jpg\n");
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

    void renderingNeedsNoDisplay() {
        QCOMPARE(mien({"analyze", pair_, "--render", "drawn.png"}).status, 0);
        const double change = difference(readPhoto(files_ / "drawn.png"), readPhoto(pair_));
        QVERIFY(change > 0.5 && change < 15);
        QCOMPARE(mien({"analyze", clip_, "--render", "drawn.mp4"}).records().size(), 45);
        QCOMPARE(readAll(files_ / "drawn.mp4").size(), 45U);
        MIEN_CONTAINS(mien({"analyze", clip_, "--render", clip_}).errors, "also the input");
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

    void inABasicBuildAllWorksOnMtcnnAndSaysSo() {
        fs::copy(dataFolder(), *home_ / "data", fs::copy_options::recursive);
        fs::remove_all(*home_ / "data/weights/pack");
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
        // Permissions don't bind root, but SQLite writes to no file whose journal it can't create.
        const std::string bytes = readFile(file);
        fs::create_symlink("absent/journal", *home_ / "locked.db-journal");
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
        MIEN_CONTAINS(mien({"enroll", "grace", hopper_}).errors, R"(another person than "Grace")");
        home_->write("more/GRACE.jpg", readFile(hopper_));
        MIEN_CONTAINS(mien({"gallery", "import", *home_ / "more"}).errors, R"("GRACE" is enrolled as another person)");
        MIEN_CONTAINS(mien({"analyze", hopper_, "--gallery", "typo.db"}).errors, "typo.db doesn't exist");
    }

    void numbersAreTheSameInADecimalCommaLocale() {
        QVERIFY(runTool("localedef", {"-i", "de_DE", "-f", "UTF-8", files_ / "de_DE.UTF-8"}));
        const auto outputs = [&] {
            fs::remove(*home_ / "mien/gallery.db");
            mien({"gallery", "import", "people.json"});
            return mien({"analyze", pair_, "--descriptors", "--render", "drawn.jpg", "--force"}).output +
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
        QCOMPARE(bench["networks"].toObject().size(), noticeOfBasicBuild() ? 11 : 17);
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

    void analysingNeedsNoPluginAndAMissingOneIsNamed() {
        const Run libraries = shell(R"(ldd "$0")");
        MIEN_CONTAINS(libraries.output, "libopencv_core");
        QVERIFY(!libraries.output.contains(QRegularExpression("opencv_(imgcodecs|videoio)")));

        environment_.insert("MIEN_DATA_DIR", toQString(dataFolder()));
        QCOMPARE(shell(R"(mkdir -p apart/bin && cp "$0" apart/bin)").status, 0);
        QCOMPARE(shell("apart/bin/mien analyze hopper.jpg clip.mp4").records().size(), 46);
        for (const QString words : {"enroll Grace hopper.jpg", "blur pair.png apart/out.png", "group .", "demo"}) {
            const Run run = shell("QT_QPA_PLATFORM=offscreen timeout 60 apart/bin/mien " + words);
            QCOMPARE(run.status, 1);
            MIEN_CONTAINS(run.errors, "lib/mien/opencv-io.so");
        }
        QVERIFY(!fs::exists(files_ / "apart/out.png"));
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "commands_test.moc"
