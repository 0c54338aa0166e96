#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/media/photos/photo_writer.h"
#include "vision/media/video/video_writer.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

class VideosTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    fs::path clip_ = writeVideo(scratch_ / "clip: 100%d.mp4", crossing, 60);

    fs::path convert(const fs::path& from, std::vector<std::string> options, const std::string& name) {
        return convertVideo(from, std::move(options), scratch_ / name);
    }

    static std::string warningsOf(const fs::path& file) {
        const std::unique_ptr<Source> source = openSource(file);
        while (source->read({})) {
        }
        return source->warnings().empty() ? "" : source->warnings().front().what();
    }

private Q_SLOTS:
    void commonFormatsOpen_data() {
        QTest::addColumn<QString>("encoder");
        QTest::addColumn<QString>("suffix");
        for (const auto& [encoder, suffix] : {std::pair("libx264", "mts"),
                                              {"libx265", "mov"},
                                              {"libaom-av1", "mp4"},
                                              {"libvpx", "webm"},
                                              {"mjpeg", "avi"},
                                              {"mpeg4", "avi"},
                                              {"mpeg2video", "mpg"},
                                              {"wmv2", "wmv"},
                                              {"prores", "mov"},
                                              {"ffv1", "mkv"},
                                              {"gif", "gif"}})
            QTest::newRow(encoder) << encoder << suffix;
    }

    void commonFormatsOpen() {
        const QFETCH(QString, encoder);
        const QFETCH(QString, suffix);
        const std::vector<Frame> frames =
            readAll(convert(clip_, {"-frames", "3", "-q", "2", "-cpu-used", "8", "-c:v", encoder.toStdString()},
                            "other." + suffix.toStdString()));
        QCOMPARE(frames.size(), 3U);
        QCOMPARE(analyzer().analyse(frames.back().pixels).size(), 2U);
    }

    void rotationTagsAreApplied() {
        // The first three numbers of the track header's matrix, and the next two, as phones write them.
        const auto matrix = [](int a, int b) {
            std::string bytes;
            for (const int value : {a, b, 0, -b, a})
                bytes += {static_cast<char>(value >> 8), static_cast<char>(value), 0, 0};
            return bytes;
        };
        const cv::Mat storedPixels = readAll(clip_).at(0).pixels;
        for (const auto& [turn, bytes] : {std::pair(cv::ROTATE_90_CLOCKWISE, matrix(0, 1)),
                                          {cv::ROTATE_180, matrix(-1, 0)},
                                          {cv::ROTATE_90_COUNTERCLOCKWISE, matrix(0, -1)}}) {
            std::string file = readFile(clip_);
            file.replace(file.find(matrix(1, 0), file.find("tkhd")), bytes.size(), bytes);
            cv::Mat expected;
            cv::rotate(storedPixels, expected, turn);
            QCOMPARE(difference(readAll(scratch_.write("turned.mp4", file)).at(0).pixels, expected), 0);
        }
    }

    void unevenTimesSurviveWritingAndReading() {
        const std::vector times{0.0, 0.033, 0.05, 0.5, 0.52, 2.0, 2.1};
        for (const char* name : {"uneven.mp4", "uneven.mkv", "uneven.webm", "uneven.mov"}) {
            VideoWriter writer(scratch_ / name);
            for (const double seconds : times)
                writer.write(scene(sideBySide(0)), seconds);
            writer.finish();
            const std::vector<Frame> frames = readAll(scratch_ / name);
            QCOMPARE(frames.size(), times.size());
            for (std::size_t i = 0; i < times.size(); ++i)
                MIEN_AT_MOST(std::abs(frames[i].seconds - times[i]), 0.001);
            MIEN_AT_MOST(difference(frames.back().pixels, scene(sideBySide(0))), 4);
        }
    }

    void oddSizesColourSpacesAndWidePixelsAreRead() {
        const cv::Mat first = scene(crossing(0));
        const fs::path odd =
            convert(clip_, {"-vf", "format=rgb24,crop=333:211:0:0", "-c:v", "mjpeg", "-q:v", "2"}, "odd.avi");
        MIEN_AT_MOST(difference(readAll(odd).at(0).pixels, first(cv::Rect(0, 0, 333, 211))), 4);
        const fs::path hd =
            convert(clip_, {"-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv420p10le"},
                    "hd.mkv");
        MIEN_AT_MOST(difference(readAll(hd).at(0).pixels, first), 4);
        MIEN_AT_MOST(
            difference(readAll(convert(clip_, {"-vf", "scale=480:360,setsar=4/3"}, "wide.mp4")).at(0).pixels, first),
            4);

        VideoWriter writer(scratch_ / "odd.mp4");
        writer.write(first(cv::Rect(0, 0, 333, 211)), 0);
        writer.finish();
        QCOMPARE(readAll(scratch_ / "odd.mp4").at(0).pixels.size(), cv::Size(334, 212));
    }

    void aFileCutShortGivesWhatItHasAndSaysSo() {
        for (const std::string name : {"whole.mp4", "whole.mkv", "whole.avi"}) {
            const fs::path whole = convert(clip_,
                                           {"-f", "lavfi", "-i", "sine=d=2.8", "-c:a", "aac", "-b:a", "16k", "-g", "5",
                                            "-q:v", "2", "-movflags", "+faststart"},
                                           name);
            QCOMPARE(readAll(whole).size(), 60U);
            const std::string bytes = readFile(whole);
            const std::unique_ptr<Source> source = openSource(scratch_.write("cut", bytes.substr(0, bytes.size() / 2)));
            int frames = 0;
            const std::string error = errorOf([&] {
                while (source->read({}))
                    ++frames;
            });
            MIEN_CONTAINS(error, "cut is cut short");
            QVERIFY2(frames > 15 && frames < 45, qPrintable(toQString(name) + QString::number(frames)));
        }
    }

    void seekingLandsOnTheFrame() {
        const std::vector<Frame> frames = readAll(clip_);
        const std::unique_ptr<Source> source = openSource(clip_);
        MIEN_AT_MOST(std::abs(source->info().duration - 2), 0.01);
        for (const int frame : {45, 3, 59, 0}) {
            source->seek(frame / 30.0);
            QCOMPARE(difference(source->read({}).value().pixels, frames[frame].pixels), 0);
        }
    }

    void whatIsNoVideoIsRefusedByName() {
        const fs::path playlist = scratch_.write("list.ffconcat", "ffconcat version 1.0\nfile whole.mp4\n");
        for (const fs::path& file : {scratch_.write("notes.txt", std::string(5000, 'a')), playlist,
                                     scratch_.write("start.mp4", readFile(clip_).substr(0, 40)),
                                     convert(clip_, {"-f", "lavfi", "-i", "sine=d=1", "-map", "1"}, "sound.mkv")})
            MIEN_CONTAINS(errorOf([&] { readAll(file); }), file.string());
        const fs::path vast = scratch_.write("vast.y4m", "YUV4MPEG2 W12000 H12000 F30:1 C420\nFRAME\n");
        MIEN_CONTAINS(errorOf([&] { readAll(vast); }), "limit of 40 megapixels");
    }

    void anUnfinishedWriteLeavesTheOldFile() {
        const Scratch folder;
        const fs::path file = folder.write("out.mp4", "precious");
        VideoWriter({file, true}).write(scene({}), 0);
        MIEN_CONTAINS(errorOf([&] { VideoWriter({file, true}).finish(); }), "no frame");
        QCOMPARE(readFile(file), "precious");
        QCOMPARE(std::distance(fs::directory_iterator(folder.path()), {}), 1);
    }

    void noOutputOverwritesItsInputUnderAnyName() {
        fs::create_symlink(clip_, scratch_ / "soft.mp4");
        fs::create_hard_link(clip_, scratch_ / "hard.mp4");
        for (const fs::path& output : {clip_, scratch_ / "soft.mp4", scratch_ / "hard.mp4"})
            MIEN_CONTAINS(errorOf([&] { VideoWriter({output, true}, clip_).finish(); }), "also the input");
        MIEN_CONTAINS(errorOf([&] { VideoWriter(scratch_ / "a.txt").finish(); }), "must end in .mp4");
        MIEN_CONTAINS(errorOf([&] { PhotoWriter(scratch_ / "absent/a.png").write(scene({})); }), "No such file");
    }

    void damageInTheMiddleIsTold_data() {
        QTest::addColumn<QString>("encoder");
        QTest::addColumn<QString>("suffix");
        for (const char* kind : {"libx264 mp4", "libx264 mkv", "libx264 ts", "libx265 mp4", "libx265 ts", "mjpeg avi",
                                 "mpeg4 avi", "mpeg2video mpg", "libvpx webm", "libx264 flv", "wmv2 wmv"})
            QTest::newRow(kind) << QString(kind).section(' ', 0, 0) << QString(kind).section(' ', 1);
    }

    void damageInTheMiddleIsTold() {
        const QFETCH(QString, encoder);
        const QFETCH(QString, suffix);
        const fs::path whole = convert(clip_,
                                       {"-c:v", encoder.toStdString(), "-g", "10", "-s", "320x180", "-cpu-used", "8",
                                        "-x265-params", "log-level=none"},
                                       "whole." + suffix.toStdString());
        QCOMPARE(readAll(whole).size(), 60U);
        const std::string bytes = readFile(whole);
        for (const double place : {0.3, 0.45, 0.6}) {
            const std::size_t length = bytes.size() / 8;
            const fs::path holed = scratch_.write(
                "holed", std::string(bytes).replace(static_cast<std::size_t>(place * static_cast<double>(bytes.size())),
                                                    length, length, '\0'));
            MIEN_CONTAINS(errorOf([&] { readAll(holed); }), "holed is damaged: frames are missing");
        }
    }

    void soundFilesThatAreReadInPartSaySoWithoutCallingThemDamaged() {
        const std::string stream = readFile(convert(clip_, {"-g", "20", "-sc_threshold", "0"}, "whole.ts"));
        MIEN_CONTAINS(warningsOf(scratch_.write("late.ts", stream.substr(stream.size() / 4 / 188 * 188))),
                      "late.ts starts between key frames");
        MIEN_CONTAINS(warningsOf(convert(clip_, {"-map", "0", "-map", "0", "-c", "copy"}, "two.mkv")),
                      "has 2 video tracks");
        QCOMPARE(warningsOf(clip_), "");
    }

    void filesThatStateNoLengthAreReadWhole() {
        for (const char* size : {"64x36", "1280x720"})
            QCOMPARE(readAll(convert(clip_, {"-frames", "5", "-s", size, "-q:v", "2"}, "five.mjpeg")).size(), 5U);
        for (const char* name : {"piped.avi", "piped.mkv", "piped.flv", "piped.wmv"})
            QCOMPARE(readAll(convert(clip_, {"-seekable", "0"}, name)).size(), 60U);
    }

    void aSpoiltFragmentIsNotTakenForTheEnd() {
        const fs::path whole = convert(clip_, {"-g", "10", "-movflags", "frag_keyframe+empty_moov"}, "fragments.mp4");
        QCOMPARE(readAll(whole).size(), 60U);
        std::string bytes = readFile(whole);
        bytes.replace(bytes.find("moof", bytes.size() / 3) - 4, 512, 512, '\0');
        MIEN_CONTAINS(errorOf([&] { readAll(scratch_.write("holed", bytes)); }), "holed is damaged");
    }

    void whatIsNotReadIsCalledUnsupportedByName() {
        std::string unknown = readFile(clip_);
        unknown.replace(unknown.find("avc1", unknown.find("stsd")), 4, "zzzz");
        MIEN_CONTAINS(errorOf([&] { readAll(scratch_.write("new.mp4", unknown)); }), "unsupported format: zzzz video");
        MIEN_CONTAINS(errorOf([&] { readAll(convert(clip_, {"-frames", "2"}, "a.nut")); }), "unsupported format: NUT");
    }

    void interlacedVideoHasNoCombs() {
        const cv::Mat stripes = scene(crossing(40));
        const auto combing = [](const cv::Mat& pixels) {
            return difference(pixels.rowRange(0, 359), pixels.rowRange(1, 360));
        };
        const fs::path woven = convert(
            clip_, {"-vf", "framestep=3,tinterlace=interleave_top,setfield=tff", "-flags", "+ilme+ildct", "-crf", "10"},
            "woven.mts");
        const std::vector<Frame> frames = readAll(woven);
        QCOMPARE(frames.size(), 10U);
        MIEN_AT_MOST(std::abs(frames[9].seconds - 1.8), 0.001);
        MIEN_AT_MOST(combing(frames[7].pixels), 1.1 * combing(stripes));
        QVERIFY(combing(readPhoto(convert(woven, {"-ss", "1.4", "-frames", "1"}, "combs.png"))) >
                1.5 * combing(stripes));
    }

    void aTurnOrASizeGivenInsideTheStreamHolds() {
        const std::vector<Frame> stored = readAll(clip_);
        const fs::path turned = convert(
            clip_, {"-c", "copy", "-bsf:v", "h264_mp4toannexb,h264_metadata=display_orientation=insert:rotate=90"},
            "turned.h264");
        cv::Mat expected;
        cv::rotate(stored.back().pixels, expected, cv::ROTATE_90_COUNTERCLOCKWISE);
        MIEN_AT_MOST(difference(readAll(turned).back().pixels, expected), 3);

        for (const char* encoder : {"libx264", "libx265"}) {
            const std::string large = readFile(convert(clip_, {"-frames", "5", "-c:v", encoder}, "large.ts"));
            const std::string small = readFile(
                convert(clip_, {"-frames", "5", "-c:v", encoder, "-s", "160x120", "-aspect", "4:3"}, "small.ts"));
            const std::vector<Frame> frames = readAll(scratch_.write("resized.ts", large + small));
            QCOMPARE(frames.size(), 10U);
            QCOMPARE(frames.back().pixels.size(), cv::Size(160, 120));
        }
    }

    void seekingWorksBeyondAJumpOfTheClock() {
        for (const std::string suffix : {".ts", ".vob"}) {
            for (const char* offset : {"0", "900"}) {
                std::string both = readFile(convert(clip_, {"-output_ts_offset", offset}, "first" + suffix));
                both += readFile(convert(clip_, {"-vf", "hflip"}, "second" + suffix));
                const fs::path joined = scratch_.write("joined" + suffix, both);
                const std::vector<Frame> frames = readAll(joined);
                QCOMPARE(frames.size(), 120U);
                const std::unique_ptr<Source> source = openSource(joined);
                for (const int index : {100, 30, 119, 0, 60, 59, 75, 12, 11, 24}) {
                    source->seek(frames[index].seconds);
                    const Frame frame = source->read({}).value();
                    MIEN_AT_MOST(std::abs(frame.seconds - frames[index].seconds), 0.001);
                    QCOMPARE(difference(frame.pixels, frames[index].pixels), 0);
                }
            }
        }
    }
};

QTEST_GUILESS_MAIN(VideosTest)
#include "videos_test.moc"
