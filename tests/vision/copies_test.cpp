#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/media/copy_writer.h"

#include <QProcess>

#include <sys/resource.h>

#include <csignal>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class CopiesTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::string>;

    const Words containers_{"mp4", "mov", "mkv", "webm"};
    Scratch scratch_;
    fs::path clip_ =
        convertVideo(writeVideo(scratch_ / "large.mp4", crossing, 60), {"-s", "160x90"}, scratch_ / "clip.mp4");

    /// Silence, with a tone from 0.5 s to 0.8 s.
    fs::path withTone(Words options, const std::string& name) {
        options.insert(options.begin(),
                       {"-f", "lavfi", "-i", "aevalsrc='between(t,0.5,0.8)*sin(3000*t)/2':d=2:s=48000"});
        return convertVideo(clip_, options, scratch_ / name);
    }

    /// Returns the warnings.
    static std::string copy(const fs::path& from, const fs::path& to, Subtitles subtitles = Subtitles::LeftOut) {
        CopyWriter writer({to, true}, {kindOf(from), from}, subtitles);
        for (const Frame& frame : readAll(from))
            writer.write(frame, frame.pixels);
        std::string warnings;
        for (const Error& warning : writer.finish())
            warnings += warning.what();
        return warnings;
    }

    /// When each tone starts, as a player would play it.
    std::vector<double> tonesIn(const fs::path& file, int track = 0) {
        const std::string bytes = readFile(
            convertVideo(file,
                         {"-map", "0:a:" + std::to_string(track), "-af",
                          "aresample=8000:first_pts=0:min_comp=0.001:min_hard_comp=0.01", "-ac", "1", "-f", "s8"},
                         scratch_ / "sound"));
        std::vector<double> tones;
        for (int i = 0, lastLoud = -8000; i < std::ssize(bytes); ++i)
            if (std::abs(static_cast<signed char>(bytes[i])) > 8 && i - std::exchange(lastLoud, i) > 2000)
                tones.push_back(i / 8000.0);
        return tones;
    }

    static QString probe(const fs::path& file, const QString& entries) {
        QProcess program;
        program.start("ffprobe", {"-v", "error", "-of", "csv=p=0", "-show_entries", entries, toQString(file)});
        program.waitForFinished();
        return QString(program.readAllStandardOutput()).simplified();
    }

    static int framesThatPlay(const fs::path& file) {
        int frames = 0;
        errorOf([&] {
            for (const std::unique_ptr<Source> source = openSource(file); source->read({});)
                ++frames;
        });
        return frames;
    }

private Q_SLOTS:
    void anySoundGoesIntoAnyContainerInStep_data() {
        QTest::addColumn<QString>("options");
        for (const char* options : {"mp4 aac", "ts aac", "mts ac3 -ac 6", "mpg mp2", "avi pcm_u8 -ar 11025", "mov alac",
                                    "mov pcm_s24le", "mkv flac", "webm libopus", "webm libvorbis", "wmv wmav2"})
            QTest::newRow(options) << options;
    }

    void anySoundGoesIntoAnyContainerInStep() {
        const QFETCH(QString, options);
        Words words{"-cpu-used", "8", "-deadline", "realtime", "-c:a"};
        for (const QString& word : options.split(' ').mid(1))
            words.push_back(word.toStdString());
        const fs::path original = withTone(words, "original." + options.section(' ', 0, 0).toStdString());
        const double expected = tonesIn(original).at(0) - readAll(original).at(0).seconds;
        for (const std::string& container : containers_) {
            const fs::path output = scratch_ / ("copy." + container);
            QCOMPARE(toQString(copy(original, output)), "");
            const double found = tonesIn(output).at(0) - readAll(output).at(0).seconds;
            QVERIFY2(std::abs(found - expected) < 0.04,
                     qPrintable(toQString(container) + QString(" %1 %2").arg(found).arg(expected)));
        }
    }

    void packetsShorterThanATickAreAllCopied() {
        const fs::path original = withTone({"-c:a", "truehd", "-ac", "2", "-strict", "-2"}, "short-packets.mkv");
        const auto samplesOf = [&](const fs::path& file) {
            return readFile(convertVideo(file, {"-f", "s16le"}, scratch_ / "sound"));
        };
        for (const char* name : {"copy.mkv", "copy.mp4"}) {
            copy(original, scratch_ / name);
            QVERIFY2(samplesOf(scratch_ / name) == samplesOf(original), name);
        }
    }

    void soundThatWasTrimmedOffIsNowhereInTheCopy() {
        const fs::path whole = withTone({"-g", "300"}, "whole.mp4");
        const fs::path trimmed = scratch_ / "trimmed.mp4";
        QVERIFY(runTool("ffmpeg", {"-v", "error", "-ss", "1.1", "-i", whole, "-c", "copy", trimmed}));
        const auto withoutEdits = [&](const fs::path& file) {
            return scratch_.write("bare",
                                  QByteArray::fromStdString(readFile(file)).replace("edts", "free").toStdString());
        };
        QCOMPARE(tonesIn(withoutEdits(trimmed)).size(), 1U);
        for (const std::string& container : containers_) {
            copy(trimmed, scratch_ / ("copy." + container));
            QVERIFY2(tonesIn(withoutEdits(scratch_ / ("copy." + container))).empty(), container.c_str());
        }
    }

    void tracksKeepTheirLanguagesAndOneThatNothingDecodesCostsNoOther() {
        const fs::path words = scratch_.write("words.srt", "1\n00:00:00,200 --> 00:00:00,900\nGrüß dich\n");
        const fs::path full = withTone({"-i",
                                        words,
                                        "-map",
                                        "0",
                                        "-map",
                                        "1",
                                        "-map",
                                        "1",
                                        "-map",
                                        "1",
                                        "-map",
                                        "2",
                                        "-c:a",
                                        "aac",
                                        "-c:a:1",
                                        "alac",
                                        "-c:s",
                                        "mov_text",
                                        "-metadata:s:a:0",
                                        "language=deu",
                                        "-metadata:s:a:2",
                                        "language=eng",
                                        "-metadata:s:s",
                                        "language=ita"},
                                       "full.mp4");
        std::string bytes = readFile(full);
        for (std::size_t at = bytes.rfind("moov"); (at = bytes.find("alac", at)) != std::string::npos;)
            bytes.replace(at, 4, "zzzz");
        // Each copy is made from the one before, so that the subtitles go through every conversion.
        fs::path from = scratch_.write("phone.mp4", bytes);
        for (const std::string container : {"mp4", "mkv", "mov", "webm", "mp4"}) {
            const fs::path output = scratch_ / ("chain." + container);
            const std::string warnings = copy(from, output, Subtitles::Kept);
            if (from.stem() == "phone")
                MIEN_CONTAINS(warnings, "Track 3 of " + from.string() + " is sound in an unsupported format (zzzz)");
            else
                QCOMPARE(toQString(warnings), "");
            MIEN_CONTAINS(probe(output, "stream=codec_type:stream_tags=language").replace("ger", "deu"),
                          "audio,deu audio,eng subtitle,ita");
            QCOMPARE(tonesIn(output, 1).size(), 1U);
            const std::string text = readFile(convertVideo(output, {}, scratch_ / "again.srt"));
            MIEN_CONTAINS(text, "Grüß dich");
            MIEN_CONTAINS(text, "00:00:00,2");
            from = output;
        }
    }

    void noCopyTellsWhereItWasFilmedUnlessSubtitlesAreKept() {
        const fs::path route = scratch_.write("route.srt", "1\n00:00:00,200 --> 00:00:00,900\nOslo\n");
        const fs::path notes = scratch_.write("notes.txt", ";FFMETADATA1\nlocation=+59.9139+010.7522/\ncomment=Bergen\n"
                                                           "[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\ntitle=Start\n");
        for (const std::string& kind : containers_) {
            const Words options{"-i",
                                route,
                                "-i",
                                notes,
                                "-map_metadata",
                                "3",
                                "-metadata:s",
                                "title=Bergen",
                                "-metadata:s",
                                "handler_name=Bergen",
                                "-c:s",
                                kind.starts_with("mk") || kind == "webm" ? "webvtt" : "mov_text",
                                "-cpu-used",
                                "8",
                                "-deadline",
                                "realtime"};
            const fs::path drone = withTone(options, "drone." + kind);
            QVERIFY(readFile(drone).find("Bergen") != std::string::npos);
            for (const Subtitles subtitles : {Subtitles::LeftOut, Subtitles::Kept}) {
                const fs::path output = scratch_ / ("copy." + kind);
                const bool isTold = toQString(copy(drone, output, subtitles)).contains("--keep-subtitles");
                QCOMPARE(isTold, subtitles == Subtitles::LeftOut);
                QCOMPARE(readFile(output).find("Oslo") == std::string::npos, subtitles == Subtitles::LeftOut);
                QCOMPARE(readFile(output).find("Bergen"), std::string::npos);
                QVERIFY(!probe(output, "format_tags").contains("59.9"));
                QCOMPARE(tonesIn(output).size(), 1U);
            }
        }
    }

    void aDataTrackIsKeptOnlyIfAskedForAndItsLossIsTold() {
        // FFmpeg makes no such track, so one of subtitles is relabelled as GoPro's.
        const fs::path route = scratch_.write("route.srt", "1\n00:00:00,000 --> 00:00:00,900\nOslo\n");
        QByteArray bytes = QByteArray::fromStdString(readFile(withTone({"-i", route, "-c:s", "mov_text"}, "text.mp4")));
        const fs::path gopro =
            scratch_.write("gopro.mp4", bytes.replace("tx3g", "gpmd").replace("sbtl", "meta").toStdString());
        MIEN_CONTAINS(probe(gopro, "stream=codec_type,codec_tag_string"), "data,gpmd");
        for (const std::string& container : containers_) {
            const fs::path output = scratch_ / ("copy." + container);
            MIEN_CONTAINS(copy(gopro, output), "--keep-subtitles");
            QCOMPARE(readFile(output).find("Oslo"), std::string::npos);
            const bool holdsData = container == "mp4" || container == "mov";
            QCOMPARE(toQString(copy(gopro, output, Subtitles::Kept)).contains("is data (bin_data)"), !holdsData);
            QCOMPARE(probe(output, "stream=codec_type,codec_tag_string").contains("data,gpmd"), holdsData);
            QCOMPARE(readFile(output).find("Oslo") != std::string::npos, holdsData);
        }
    }

    void aClockThatJumpsKeepsSoundAndPictureTogether() {
        const std::string first = readFile(withTone({"-c:a", "aac", "-output_ts_offset", "500"}, "first.ts"));
        for (const char* offset : {"0", "500", "9000"}) {
            const std::string second = readFile(withTone({"-c:a", "aac", "-output_ts_offset", offset}, "second.ts"));
            for (const char* name : {"copy.mp4", "copy.webm"}) {
                QCOMPARE(toQString(copy(scratch_.write("joined.ts", first + second), scratch_ / name)), "");
                const std::vector<Frame> frames = readAll(scratch_ / name);
                QCOMPARE(frames.size(), 120U);
                MIEN_AT_MOST(frames.back().seconds, 4.2);
                MIEN_AT_MOST(std::abs(tonesIn(scratch_ / name).at(1) - frames[60].seconds - 0.5), 0.06);
            }
        }
    }

    void aFrameOfAnotherShapeIsNotStretched() {
        VideoWriter writer(scratch_ / "shapes.mp4");
        writer.write(cv::Mat(90, 160, CV_8UC3, cv::Scalar::all(200)), 0);
        writer.write(cv::Mat(180, 160, CV_8UC3, cv::Scalar::all(200)), 0.1);
        writer.finish();
        cv::Mat expected = cv::Mat::zeros(90, 160, CV_8UC3);
        expected.colRange(40, 120).setTo(200);
        MIEN_AT_MOST(difference(readAll(scratch_ / "shapes.mp4").at(1).pixels, expected), 3);
    }

    void extremeSizesAreWrittenOrRefusedByTheirCause() {
        for (const std::string& container : containers_) {
            const fs::path file = scratch_ / ("extreme." + container);
            for (const cv::Size size : {cv::Size(1, 1), {3, 500}, {500, 2}}) {
                VideoWriter writer({file, true});
                writer.write(cv::Mat::zeros(size, CV_8UC3), 0);
                writer.finish();
                QCOMPARE(readAll(file).size(), 1U);
            }
            MIEN_CONTAINS(errorOf([&] {
                              VideoWriter({file, true}).write(cv::Mat::zeros(2, 17'000, CV_8UC3), 0);
                          }),
                          file.string() + " can't be written: a video holds at most 16384");
        }
        MIEN_CONTAINS(errorOf([&] { PhotoWriter(scratch_ / "a.webp").write(cv::Mat::zeros(2, 17'000, CV_8UC3)); }),
                      "a.webp can't be written: its format holds at most 16383");
        MIEN_CONTAINS(errorOf([&] { const VideoWriter writer(scratch_ / std::string(300, 'a').append(".mp4")); }),
                      "name too long");
    }

    void anUnfinishedCopyHasNoNameOnTheDisk() {
        const Scratch folder;
        VideoWriter writer(folder / "copy.mp4");
        writer.write(scene({}), 0);
        QVERIFY(fs::is_empty(folder.path()));
        writer.finish();
        QCOMPARE(fs::status(folder / "copy.mp4").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    }

    void aRecordingPlaysAsAKillWouldLeaveIt() {
        const std::vector<Frame> frames = readAll(clip_);
        for (const std::string& container : containers_) {
            const fs::path file = scratch_ / ("recording." + container);
            VideoWriter writer(file, "", VideoWriter::Purpose::Recording);
            for (int i = 0; i < 140; ++i)
                writer.write(frames[i % 60].pixels, i / 30.0);
            QVERIFY2(framesThatPlay(scratch_.write("killed", readFile(file))) >= 105, container.c_str());
            writer.finish();
            QCOMPARE(readAll(file).size(), 140U);
        }
    }

    void aRecordingThatFillsItsDiskKeepsWhatCameBefore() {
        const fs::path file = scratch_ / "filling.mp4";
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{200'000, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        int written = 0;
        const std::string error = errorOf([&] {
            VideoWriter writer(file, "", VideoWriter::Purpose::Recording);
            for (; written < 3000; ++written)
                writer.write(scene(crossing(written % 120), {320, 180}), written / 30.0);
        });
        setrlimit(RLIMIT_FSIZE, &usual);
        MIEN_CONTAINS(error, file.string() + " had to stop: File too large. What came before is kept.");
        QVERIFY(written > 60);
        QVERIFY(framesThatPlay(file) >= written - 35);
    }
};

QTEST_GUILESS_MAIN(CopiesTest)
#include "copies_test.moc"
