#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/hiding/blur_file.h"
#include "vision/media/copy_writer.h"

#include <QColorSpace>
#include <QImage>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

// The originals are converted by Qt and by FFmpeg's zscale, neither of which Mien uses for this.
class ColourTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    const cv::Mat picture_ = scene(sideBySide(0));

    /// Its left third is erased, over noise.
    cv::Mat partlyErased() const {
        cv::Mat pixels;
        cv::cvtColor(picture_, pixels, cv::COLOR_BGR2BGRA);
        cv::randu(pixels.colRange(0, 208), cv::Scalar::all(0), cv::Scalar(255, 255, 255, 0));
        return pixels;
    }

    static bool isBlank(const cv::Mat& pixels) {
        return difference(pixels, {pixels.size(), CV_8UC3, cv::Scalar::all(255)}) < 2;
    }

private Q_SLOTS:
    void aPhotosProfileIsConverted() {
        for (const QColorSpace space : {QColorSpace::DisplayP3, QColorSpace::AdobeRgb, QColorSpace::ProPhotoRgb}) {
            QImage image = QImage(picture_.data, picture_.cols, picture_.rows, QImage::Format_BGR888)
                               .convertToFormat(QImage::Format_RGB32);
            image.setColorSpace(QColorSpace::SRgb);
            image.convertToColorSpace(space);
            const fs::path png = scratch_ / "wide.png";
            QVERIFY(image.save(toQString(png)));
            // Not by Qt, whose JPEG plugin the archive leaves out.
            QVERIFY(cv::imwrite(scratch_ / "wide.jpg", cv::imread(png), {cv::IMWRITE_JPEG_QUALITY, 100}));
            const std::string profile = std::string("ICC_PROFILE\0\1\1", 14) + space.iccProfile().toStdString();
            const std::size_t length = profile.size() + 2;
            const std::string header{'\xFF', '\xE2', static_cast<char>(length >> 8), static_cast<char>(length)};
            scratch_.write("wide.jpg", readFile(scratch_ / "wide.jpg").insert(2, header + profile));
            QVERIFY(runTool("heif-enc", {"-q", "100", "-o", scratch_ / "wide.heic", scratch_ / "wide.jpg"}));
            const double unconverted = difference(cv::imread(png), picture_);
            QVERIFY(unconverted > 2);
            for (const char* name : {"wide.png", "wide.jpg", "wide.heic"})
                MIEN_AT_MOST(difference(readPhoto(scratch_ / name), picture_), std::min(0.7 * unconverted, 3.0));
        }
    }

    void hdrAndWideVideoLookAsTheyShouldAndSoDoTheirCopies() {
        const fs::path still = writePhoto(scratch_ / "still.png", picture_);
        for (const std::string transfer : {"arib-std-b67", "smpte2084", "bt709"}) {
            const fs::path video = convertVideo(
                still,
                {"-vf",
                 "format=gbrp,zscale=tin=iec61966-2-1:pin=bt709:p=bt2020:m=bt2020nc:r=tv:npl=203:t=" +
                     (transfer == "bt709" ? "iec61966-2-1" : transfer) + ",format=yuv420p10le",
                 "-color_primaries", "bt2020", "-color_trc", transfer, "-colorspace", "bt2020nc", "-crf", "5"},
                scratch_ / "phone.mov");
            const Frame frame = readAll(video).at(0);
            MIEN_AT_MOST(difference(frame.pixels, picture_), 8);
            CopyWriter copy({scratch_ / "copy.mp4", true}, {SourceKind::Video, video});
            copy.write(frame, frame.pixels);
            copy.finish();
            const fs::path shown = convertVideo(scratch_ / "copy.mp4", {"-sws_flags", "accurate_rnd+full_chroma_int"},
                                                scratch_ / "shown.png");
            MIEN_AT_MOST(difference(cv::imread(shown), frame.pixels), 4); // compression alone costs 3
        }
    }

    void nothingIsLeftOfErasedPixels() {
        const fs::path png = writePhoto(scratch_ / "erased.png", partlyErased());
        QVERIFY(runTool("heif-enc", {"-L", "-o", scratch_ / "erased.heic", png}));
        for (const fs::path& file :
             {png, scratch_ / "erased.heic", convertVideo(png, {}, scratch_ / "erased.tiff"),
              convertVideo(png, {"-lossless", "1"}, scratch_ / "erased.webp"),
              convertVideo(png, {"-c:v", "png"}, scratch_ / "erased.mov"),
              convertVideo(png, {"-c:v", "libvpx-vp9", "-cpu-used", "8"}, scratch_ / "erased.webm")}) {
            const cv::Mat pixels = readAll(file).at(0).pixels;
            QVERIFY2(isBlank(pixels.colRange(0, 200)), file.c_str());
            MIEN_AT_MOST(difference(pixels.colRange(220, 640), picture_.colRange(220, 640)), 4);
        }
    }

    void transparencyIsKeptWhereItCanBeAndToldOfElsewhere() {
        const fs::path input = writePhoto(scratch_ / "erased.png", partlyErased());
        for (const char* name : {"out.png", "out.webp"}) {
            blurFile(analyzer(), {input, scratch_ / name});
            const cv::Mat copy = cv::imread(scratch_ / name, cv::IMREAD_UNCHANGED);
            cv::Scalar mean;
            cv::Scalar spread;
            cv::meanStdDev(copy.colRange(0, 40), mean, spread);
            QCOMPARE(copy.channels(), 4);
            QCOMPARE(mean[3], 0);
            QCOMPARE(cv::norm(spread), 0);
        }
        MIEN_CONTAINS(blurFile(analyzer(), {input, scratch_ / "out.jpg"}).warnings.back().what(),
                      "transparent is white in");
        QVERIFY(isBlank(readPhoto(scratch_ / "out.jpg").colRange(0, 40)));
    }

    void aFaceDoesNotShowThroughItsCoverAsTransparency() {
        cv::Mat shade;
        cv::cvtColor(picture_, shade, cv::COLOR_BGR2GRAY);
        cv::Mat ink;
        cv::merge(std::vector<cv::Mat>{cv::Mat::zeros(picture_.size(), CV_8UC3), ~shade}, ink);
        blurFile(analyzer(), {writePhoto(scratch_ / "ink.png", ink), {scratch_ / "out.png", true}});
        cv::extractChannel(cv::imread(scratch_ / "out.png", cv::IMREAD_UNCHANGED), shade, 3);
        for (const Placed& face : sideBySide(0))
            QCOMPARE(cv::mean(shade(cv::Rect(cv::Point(faceOf(face)) - cv::Point(20, 20), cv::Size(40, 40))))[0], 255);
    }

    void aJpegStaysAboutItsSize() {
        for (const int quality : {40, 75, 98}) {
            cv::imwrite(scratch_ / "in.jpg", picture_, {cv::IMWRITE_JPEG_QUALITY, quality});
            blurFile(analyzer(), {scratch_ / "in.jpg", {scratch_ / "out.jpg", true}});
            MIEN_AT_MOST(fs::file_size(scratch_ / "out.jpg"),
                         1.1 * static_cast<double>(fs::file_size(scratch_ / "in.jpg")));
            MIEN_AT_MOST(difference(readPhoto(scratch_ / "out.jpg").rowRange(300, 360),
                                    readPhoto(scratch_ / "in.jpg").rowRange(300, 360)),
                         2);
        }
    }
};

QTEST_GUILESS_MAIN(ColourTest)
#include "colour_test.moc"
