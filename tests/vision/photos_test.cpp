#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/sources/folders.h"
#include "vision/sources/photo.h"
#include "vision/sources/photo_header.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <random>
#include <sstream>

using namespace mien;
using namespace mien::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

std::string encoded(const char* extension, const cv::Mat& pixels, const std::vector<int>& options = {}) {
    std::vector<unsigned char> bytes;
    cv::imencode(extension, pixels, bytes, options);
    return {bytes.begin(), bytes.end()};
}

std::string little(std::size_t value, int count) {
    std::string bytes;
    for (int i = 0; i < count; ++i)
        bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

std::string big(std::size_t value, int count) {
    const std::string bytes = little(value, count);
    return {bytes.rbegin(), bytes.rend()};
}

/// A TIFF structure whose tags each hold one short number.
std::string tiff(const std::map<int, std::size_t>& tags, bool bigEndian = false) {
    const auto number = bigEndian ? big : little;
    std::string bytes = (bigEndian ? "MM" : "II") + number(42, 2) + number(8, 4) + number(tags.size(), 2);
    for (const auto& [tag, value] : tags)
        bytes += number(tag, 2) + number(3, 2) + number(1, 4) + number(value, 2) + number(0, 2);
    return bytes + number(0, 4);
}

std::string pngChunk(const std::string& body) {
    std::uint32_t sum = ~0U;
    for (const unsigned char byte : body) {
        sum ^= byte;
        for (int bit = 0; bit < 8; ++bit)
            sum = (sum >> 1) ^ ((sum & 1) * 0xEDB88320U);
    }
    return big(body.size() - 4, 4) + body + big(~sum, 4);
}

/// The pixels with an orientation tag, in each format that has one.
std::map<std::string, std::string> tagged(const cv::Mat& pixels, std::size_t orientation) {
    const std::string exif = tiff({{274, orientation}}, orientation % 2 == 0);
    const std::string webp = "WEBPVP8X" + little(10, 4) + little(8, 4) + little(pixels.cols - 1, 3) +
                             little(pixels.rows - 1, 3) + encoded(".webp", pixels).substr(12) + "EXIF" +
                             little(exif.size(), 4) + exif;
    cv::Mat rgb;
    cv::cvtColor(pixels, rgb, cv::COLOR_BGR2RGB);
    const std::string header = tiff({{256, pixels.cols},
                                     {257, pixels.rows},
                                     {258, 8},
                                     {259, 1},
                                     {262, 2},
                                     {273, 8 + 2 + 9 * 12 + 4},
                                     {274, orientation},
                                     {277, 3},
                                     {278, pixels.rows}});
    return {{"jpeg", encoded(".jpg", pixels).insert(2, "\xFF\xE1" + big(exif.size() + 8, 2) + "Exif\0\0"s + exif)},
            {"png", encoded(".png", pixels).insert(33, pngChunk("eXIf" + exif))},
            {"webp", "RIFF" + little(webp.size(), 4) + webp},
            {"tiff", header + std::string(rgb.datastart, rgb.dataend)}};
}

/// What a camera stores for an upright picture, from the EXIF standard's table of where row 0 and column 0 lie.
cv::Mat stored(const cv::Mat& picture, int orientation) {
    cv::Mat pixels = picture.clone();
    if (orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7)
        cv::flip(pixels, pixels, 1);
    const std::map<int, int> turns{{3, cv::ROTATE_180},
                                   {4, cv::ROTATE_180},
                                   {5, cv::ROTATE_90_COUNTERCLOCKWISE},
                                   {6, cv::ROTATE_90_COUNTERCLOCKWISE},
                                   {7, cv::ROTATE_90_CLOCKWISE},
                                   {8, cv::ROTATE_90_CLOCKWISE}};
    if (turns.contains(orientation))
        cv::rotate(pixels.clone(), pixels, turns.at(orientation));
    return pixels;
}

} // namespace

class PhotosTest : public QObject {
    Q_OBJECT

    const cv::Mat photo_ = portrait(Who::Collins);
    Scratch scratch_;

private Q_SLOTS:
    void everyOrientationComesUpright() {
        for (int orientation = 1; orientation <= 8; ++orientation)
            for (const auto& [format, bytes] : tagged(stored(photo_, orientation), orientation))
                QVERIFY2(difference(readPhoto(scratch_.write("turned", bytes)), photo_) < 3,
                         qPrintable(toQString(format) + QString::number(orientation)));
    }

    void everyFormatAndDepthIsReadWhateverItsName() {
        cv::Mat deep;
        cv::Mat withAlpha;
        photo_.convertTo(deep, CV_16U, 257);
        cv::cvtColor(photo_, withAlpha, cv::COLOR_BGR2BGRA);
        for (const std::string& bytes :
             {encoded(".jpg", photo_, {cv::IMWRITE_JPEG_PROGRESSIVE, 1}),
              encoded(".jpg", photo_, {cv::IMWRITE_JPEG_RST_INTERVAL, 4}) + "a phone's trailer", encoded(".png", deep),
              encoded(".png", withAlpha), encoded(".tiff", deep), encoded(".bmp", photo_),
              encoded(".webp", photo_, {cv::IMWRITE_WEBP_QUALITY, 95}), encoded(".webp", withAlpha)})
            MIEN_AT_MOST(difference(readPhoto(scratch_.write("Zoë 山田, 'x'.mp4", bytes)), photo_), 3);

        cv::Mat grey;
        cv::cvtColor(photo_, grey, cv::COLOR_BGR2GRAY);
        const cv::Mat read = readPhoto(scratch_.write("grey.png", encoded(".png", grey)));
        cv::cvtColor(grey, grey, cv::COLOR_GRAY2BGR);
        QCOMPARE(difference(read, grey), 0);
    }

    void palettesAndInksAreRead() {
        const fs::path source = writePhoto(scratch_ / "source.png", photo_);
        QVERIFY(runTool("ffmpeg", {"-v", "error", "-i", source, "-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse",
                                   scratch_ / "palette.png"}));
        MIEN_AT_MOST(difference(readPhoto(scratch_ / "palette.png"), photo_), 6);
        cv::Mat small;
        cv::resize(photo_, small, {}, 0.25, 0.25, cv::INTER_AREA);
        MIEN_AT_MOST(difference(readPhoto(MIEN_TEST_DATA "/collins-cmyk.jpg"), small), 6);
    }

    void heicAndAvifAreRead() {
        cv::Mat deep;
        photo_.convertTo(deep, CV_16U, 257);
        for (const cv::Mat& pixels : {photo_, deep}) {
            const fs::path source = scratch_.write("source.png", encoded(".png", pixels));
            QVERIFY(runTool("heif-enc", {"-q", "90", "-o", scratch_ / "phone.HEIC", source}));

            MIEN_AT_MOST(difference(readPhoto(scratch_ / "phone.HEIC"), photo_), 4);
        }
        QVERIFY(runTool("heif-enc",
                        {"-A", "-q", "90", "-o", scratch_ / "a.avif", writePhoto(scratch_ / "source.png", photo_)}));
        MIEN_AT_MOST(difference(readPhoto(scratch_ / "a.avif"), photo_), 4);
        const fs::path cut = scratch_.write("cut.heic", readFile(scratch_ / "phone.HEIC").substr(0, 200));
        MIEN_CONTAINS(errorOf([&] { readPhoto(cut); }), "cut.heic is damaged");
    }

    void vastPicturesAreRefusedFromTheirHeaders() {
        std::string jpeg = encoded(".jpg", photo_);
        jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, big(20'000, 2) + big(20'000, 2));
        for (const std::string& bytes :
             {jpeg, encoded(".png", photo_).replace(16, 8, big(20'000, 4) + big(20'000, 4)),
              tiff({{256, 20'000}, {257, 20'000}}),
              encoded(".bmp", photo_).replace(18, 8, little(20'000, 4) + little(-20'000, 4)),
              tagged(photo_, 1)["webp"].replace(24, 6, little(19'999, 3) + little(19'999, 3))})
            MIEN_CONTAINS(errorOf([&] { readPhoto(scratch_.write("vast", bytes)); }),
                          "vast is 20000x20000 pixels, more than the limit of 250");
    }

    void badFilesAreRefusedByNameAndCause() {
        const auto errorFor = [&](const std::string& bytes) {
            return errorOf([&] { readPhoto(scratch_.write("bad.jpg", bytes)); });
        };
        MIEN_CONTAINS(errorFor(""), "bad.jpg is empty");
        MIEN_CONTAINS(errorFor("BMW parts list"), "bad.jpg is not a JPEG");
        MIEN_CONTAINS(errorFor(encoded(".jpg", photo_).substr(0, 9000)), "bad.jpg is cut short");
        MIEN_CONTAINS(errorFor(encoded(".png", photo_).substr(0, 9000)), "bad.jpg is damaged");
        MIEN_CONTAINS(errorOf([&] { readPhoto(scratch_ / "absent.jpg"); }), "absent.jpg doesn't exist");
        MIEN_CONTAINS(errorOf([&] { readPhoto(scratch_.path()); }), "is not a file");
    }

    void damagedHeadersAreSafeToRead() {
        std::mt19937 random(1);
        for (const auto& [format, whole] : tagged(photo_(cv::Rect(0, 0, 8, 6)), 6)) {
            for (int round = 0; round < 500; ++round) {
                std::string bytes = whole.substr(0, round % 2 == 0 ? whole.size() : 1 + random() % whole.size());
                bytes[random() % bytes.size()] = static_cast<char>(random());
                std::istringstream file(bytes);
                const int orientation = readPhotoHeader(file).orientation;
                QVERIFY(orientation >= 1 && orientation <= 8);
            }
        }
    }

    void foldersAreWalkedInOrderPastClutterAndLoops() {
        const Scratch folder;
        const std::string jpeg = encoded(".jpg", photo_);
        for (const char* name : {"b.jpg", "a/z.JPG", "a/no suffix", ".hidden.jpg", ".cache/c.jpg", "é.jpg"})
            folder.write(name, jpeg);
        folder.write("notes.txt", "text");
        folder.write("broken.png", "text");
        fs::create_directory_symlink(folder.path(), folder / "a/loop");
        fs::create_symlink("self", folder / "self");
        QVERIFY((photosBelow(folder.path()) == std::vector{folder / "a/no suffix", folder / "a/z.JPG", folder / "b.jpg",
                                                           folder / "broken.png", folder / "é.jpg"}));
    }
};

QTEST_GUILESS_MAIN(PhotosTest)
#include "photos_test.moc"
