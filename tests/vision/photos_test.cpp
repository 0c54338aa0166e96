#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/media/folders.h"
#include "vision/media/photos/photo.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <random>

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

/// A DNG whose first picture is a thumbnail, and whose large one is in a directory beneath that.
std::string rawFile(const cv::Mat& picture, std::size_t compression) {
    cv::Mat large;
    cv::Mat small;
    cv::cvtColor(picture, large, cv::COLOR_BGR2RGB);
    cv::resize(large, small, {}, 0.125, 0.125);
    const auto directory = [](const cv::Mat& pixels, std::size_t start, std::map<int, std::size_t> tags) {
        tags.insert({{256, pixels.cols},
                     {257, pixels.rows},
                     {258, 8},
                     {259, 1},
                     {273, start},
                     {277, 3},
                     {278, pixels.rows},
                     {279, pixels.total() * 3}});
        std::string bytes = little(tags.size(), 2);
        for (const auto& [tag, value] : tags) // DNG's version is four bytes
            bytes += little(tag, 2) + (tag == 50706 ? little(1, 2) + little(4, 4) : little(4, 2) + little(1, 4)) +
                     little(value, 4);
        bytes.resize(200);
        return bytes;
    };
    return "II*\0"s + little(8, 4) + directory(small, 408, {{254, 1}, {262, 2}, {330, 208}, {50706, 0x0401}}) +
           directory(large, 408 + small.total() * 3, {{254, 0}, {259, compression}, {262, 34892}}) +
           std::string(small.datastart, small.dataend) + std::string(large.datastart, large.dataend);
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
             {jpeg,
              encoded(".png", photo_)
                  .replace(8, 25, pngChunk("IHDR" + big(20'000, 4) + big(20'000, 4) + "\x08\x02\0\0\0"s)),
              tiff({{256, 20'000}, {257, 20'000}, {273, 8}}),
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
        MIEN_CONTAINS(errorFor(encoded(".png", photo_).substr(0, 9000)), "bad.jpg is cut short");
        MIEN_CONTAINS(errorOf([&] { readPhoto(scratch_ / "absent.jpg"); }), "absent.jpg doesn't exist");
        MIEN_CONTAINS(errorOf([&] { readPhoto(scratch_.path()); }), "is not a file");
    }

    void aDamagedFileGivesAPictureOrAnErrorThatNamesIt() {
        std::mt19937 random(1);
        for (const auto& [format, whole] : tagged(photo_(cv::Rect(0, 0, 8, 6)), 6)) {
            for (int round = 0; round < 500; ++round) {
                std::string bytes = whole.substr(0, round % 2 == 0 ? whole.size() : 1 + random() % whole.size());
                bytes[random() % bytes.size()] = static_cast<char>(random());
                const fs::path file = scratch_.write("spoilt", bytes);
                try {
                    QCOMPARE(readPhoto(file).type(), CV_8UC3);
                } catch (const Error& error) {
                    MIEN_CONTAINS(error.what(), file);
                }
            }
        }
    }

    void foldersAreWalkedInOrderPastClutterAndLoops() {
        const Scratch folder;
        const std::string jpeg = encoded(".jpg", photo_);
        for (const char* name : {"b.jpg", "a/z.JPG", "a/no suffix", ".hidden.jpg", ".cache/c.jpg", "é.jpg",
                                 "@eaDir/b.jpg/THUMB.jpg", "#recycle/c.jpg", "__MACOSX/b.jpg"})
            folder.write(name, jpeg);
        folder.write("notes.txt", "text");
        folder.write("broken.png", "text");
        folder.write("a/clip.MOV", "video");
        folder.write("layers.psd", "8BPS");
        fs::create_directory_symlink(folder.path(), folder / "a/loop");
        fs::create_symlink("self", folder / "self");
        QVERIFY((photosBelow(folder.path()).files == std::vector{folder / "a/no suffix", folder / "a/z.JPG",
                                                                 folder / "b.jpg", folder / "broken.png",
                                                                 folder / "é.jpg"}));
        MIEN_CONTAINS(photosBelow(folder.path()).passedOver.at(0).what(), ": 2, such as clip.MOV");
    }

    void whatSurroundsWholePixelsSpoilsNothing() {
        const std::string jpeg = encoded(".jpg", photo_);
        const std::string png = encoded(".png", photo_);
        const std::string webp = tagged(photo_, 1)["webp"];
        const std::string gainMap = encoded(".jpg", photo_(cv::Rect({}, photo_.size() / 2)));
        for (const std::string& bytes :
             {jpeg.substr(0, jpeg.size() - 2), jpeg + std::string(5000, '\0'), jpeg + "\0\0\0\x18"s + "ftypmp42",
              std::string(jpeg).insert(jpeg.find("\xFF\xDB"), "stray"),
              std::string(jpeg).insert(2, "\xFF\xE1" + big(14, 2) + "Exif\0\0broken"s),
              std::string(jpeg).insert(2, "\xFF\xE2" + big(6, 2) + "MPF\0"s) + gainMap, png.substr(0, png.size() - 12),
              png + "more", std::string(png).insert(33, pngChunk("tEXta\0b"s).replace(9, 1, "x")),
              webp.substr(0, webp.size() - 5), webp + "more"}) {
            const fs::path file = scratch_.write("surrounded", bytes);
            QVERIFY(isPhoto(file));
            const Photo photo = loadPhoto(file);
            MIEN_AT_MOST(difference(photo.pixels, photo_), 3);
            QVERIFY(photo.warnings.empty());
        }
    }

    void aFileOfSeveralPicturesSaysSo() {
        const fs::path clip = writeVideo(scratch_ / "clip.mp4", crossing, 3);
        const fs::path one = writePhoto(scratch_ / "one.png", photo_);
        QVERIFY(cv::imwrite(scratch_ / "pages.tiff", std::vector{photo_, photo_}));
        QVERIFY(runTool("heif-enc", {"-o", scratch_ / "burst.heic", one, one}));
        for (const fs::path& file :
             {scratch_ / "pages.tiff", scratch_ / "burst.heic", convertVideo(clip, {"-f", "apng"}, scratch_ / "a.png"),
              convertVideo(clip, {"-c:v", "libwebp_anim"}, scratch_ / "a.webp"),
              convertVideo(clip, {}, scratch_ / "a.mjpeg")})
            MIEN_CONTAINS(loadPhoto(file).warnings.at(0).what(), file.string() + " holds several pictures");
    }

    void aJpegThatOthersFollowIsStillAPhoto() {
        const std::string plain = encoded(".jpg", photo_);
        const std::string small = encoded(".jpg", photo_(cv::Rect(0, 0, 40, 40)));
        const std::string listing = std::string(plain).insert(2, "\xFF\xE2\0\6MPF\0"s);
        const std::vector<std::pair<std::string, std::size_t>> cases{{plain + small, 1},
                                                                     {plain + small + small, 1},
                                                                     {plain + plain, 1},
                                                                     {listing + small, 0},
                                                                     {listing + plain + plain, 1}};
        for (const auto& [bytes, warnings] : cases) {
            const fs::path file = scratch_.write("followed.jpg", bytes);
            QVERIFY(isPhoto(file));
            QCOMPARE(loadPhoto(file).warnings.size(), warnings);
        }
    }

    void aJpegWithAHoleSaysSo() {
        const std::string jpeg = encoded(".jpg", photo_, {cv::IMWRITE_JPEG_RST_INTERVAL, 4});
        const fs::path file = scratch_.write("holed.jpg", std::string(jpeg).erase(jpeg.size() / 2, 2000));
        MIEN_CONTAINS(loadPhoto(file).warnings.at(0).what(), "holed.jpg is damaged");
    }

    void aRawFileGivesItsLargePictureOrIsRefusedByName() {
        const cv::Mat developed = readPhoto(scratch_.write("a.dng", rawFile(photo_, 1)));
        QCOMPARE(developed.size(), photo_.size());
        QCOMPARE(analyzer().analyse(developed).size(), 1U);
        constexpr int jpegXl = 52546;
        MIEN_CONTAINS(errorOf([&] { readPhoto(scratch_.write("b.dng", rawFile(photo_, jpegXl))); }),
                      "b.dng is in an unsupported format: this camera's RAW");
    }

    void aPhotoFromIos18IsRead() {
        cv::Mat pixels;
        // ./run gets a recent libheif on Debian, but another system may have an older one.
        if (errorOf([&] { pixels = readPhoto(MIEN_TEST_DATA "/hopper-tone-map.heic"); }).find("needs libheif 1.18") !=
            std::string::npos)
            QSKIP("this libheif is too old, and the message says so");
        QCOMPARE(pixels.size(), cv::Size(204, 256));
    }

    void jpegXlIsReadUprightAndInSrgbHoweverItWasMade() {
        const fs::path png = scratch_.write("plain.png", encoded(".png", photo_));
        const fs::path jpeg = scratch_.write("turned.jpg", tagged(photo_, 6).at("jpeg"));
        const fs::path made = scratch_ / "made.jxl";
        for (const auto& [from, option] :
             {std::pair(png, "--distance=0"), {png, "--distance=1"}, {jpeg, "--lossless_jpeg=1"}}) {
            QVERIFY(runTool("cjxl", {"--quiet", "--effort=3", option, from, made}));
            MIEN_AT_MOST(difference(readPhoto(made), readPhoto(from)), 4);
        }
        const std::string half = readFile(made).substr(0, fs::file_size(made) / 2);
        MIEN_CONTAINS(errorOf([&] { readPhoto(scratch_.write("cut.jxl", half)); }), "cut.jxl is cut short");
    }

    void aTiffThatNamesACameraOrScannerIsStillATiff() {
        cv::Mat grey;
        cv::cvtColor(photo_, grey, cv::COLOR_BGR2GRAY);
        for (const cv::Mat& pixels : {grey, photo_}) {
            for (const int depth : {CV_8U, CV_16U}) {
                cv::Mat stored;
                pixels.convertTo(stored, depth, depth == CV_8U ? 1 : 257);
                const fs::path file = scratch_.write("export.tif", encoded(".tif", stored));
                const cv::Mat plain = readPhoto(file);
                for (const char* make : {"Canon", "NIKON CORPORATION", "Kodak", "Imacon"}) {
                    QVERIFY(runTool("exiftool",
                                    {"-q", "-overwrite_original", "-Make="s + make, "-Model=Some Model", file}));
                    QCOMPARE(difference(readPhoto(file), plain), 0.0);
                }
            }
        }
    }

    void whatIsNotReadIsCalledUnsupportedByName() {
        std::string deep = encoded(".jpg", photo_);
        deep[deep.find("\xFF\xC0") + 4] = 12;
        for (const auto& [bytes, name] : {std::pair("qoif and more"s, "QOI"),
                                          {"8BPS\0\1"s, "Photoshop"},
                                          {deep, "12-bit JPEG"},
                                          {encoded(".bmp", photo_).replace(30, 1, "\5"), "BMP with compression 5"}})
            MIEN_CONTAINS(errorOf([&, &content = bytes] { readPhoto(scratch_.write("a.jpg", content)); }),
                          "a.jpg is in an unsupported format: "s + name);
    }
};

QTEST_GUILESS_MAIN(PhotosTest)
#include "photos_test.moc"
