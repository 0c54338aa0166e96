#include "tests/support/fake_camera.h"
#include "tests/support/reading.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/media/cameras/camera_devices.h"
#include "vision/media/cameras/camera_pixels.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

class CamerasTest : public QObject {
    Q_OBJECT

    const cv::Mat picture_ = scene(sideBySide(0));

    FakeCamera camera(std::vector<FakeCamera::Mode> modes = FakeCamera().modes) const {
        return {.modes = std::move(modes), .picture = [picture = picture_](int) { return picture; }};
    }

    FakeCamera webcam() const {
        return camera({{V4L2_PIX_FMT_YUYV, {640, 360}, 30},
                       {V4L2_PIX_FMT_YUYV, {1280, 720}, 10},
                       {V4L2_PIX_FMT_H264, {1280, 720}, 30},
                       {V4L2_PIX_FMT_MJPEG, {1920, 1080}, 30},
                       {V4L2_PIX_FMT_MJPEG, {1280, 720}, 30}});
    }

    static std::string firstError(const std::string& address, const std::string& mode = {}) {
        return errorOf([&] { openSource(address, {mode})->read({}); });
    }

private Q_SLOTS:
    void cleanup() { unplugAll(); }

    void theListHasRealNamesAndModesAndNoMetadataNodes() {
        plugIn(0, webcam());
        plugIn(1, {.isMetadataNode = true});
        plugIn(2, camera({{V4L2_PIX_FMT_GREY, {640, 360}, 30}}));
        const std::vector<CameraDevice> cameras = listCameras();
        QCOMPARE(cameras.size(), 2U);
        QCOMPARE(cameras[0].name, "Simulated Camera");
        QCOMPARE(cameras[0].modes.size(), 4U);
        QCOMPARE(cameras[0].modes[0].text(), "1280x720@30 MJPG");
        QCOMPARE(cameras[1].path, "/dev/video2");
        QVERIFY(cameras[0].id != cameras[1].id);
        MIEN_CONTAINS(firstError("1"), "/dev/video1 is not a camera");
    }

    void aModeIsChosenVerifiedAndCanBeOverridden() {
        const auto modeFor = [](const std::string& wanted) {
            const std::unique_ptr<Source> source = openSource("0", {wanted});
            const int width = source->read({}).value().pixels.cols;
            return std::pair(streamingMode(0).format, width);
        };
        FakeCamera device = webcam();
        plugIn(0, device);
        QVERIFY(modeFor("") == std::pair(V4L2_PIX_FMT_MJPEG, 1280));
        QVERIFY(modeFor("1280x720@10") == std::pair(V4L2_PIX_FMT_YUYV, 1280));
        QVERIFY(modeFor("640x360") == std::pair(V4L2_PIX_FMT_YUYV, 640));
        MIEN_CONTAINS(firstError("0", "640x36"), "no mode 640x36");
        device.modes.back().isRefused = true;
        plugIn(0, device);
        QVERIFY(modeFor("") == std::pair(V4L2_PIX_FMT_MJPEG, 1920));
    }

    void busyForbiddenAndAbsentEachSayWhatToDo() {
        plugIn(0, {.isBusy = true});
        plugIn(1, {.isForbidden = true});
        MIEN_CONTAINS(firstError("0"), "is in use. Close the other program");
        MIEN_CONTAINS(firstError("/dev/video1"), "\"video\" group");
        MIEN_CONTAINS(firstError("5"), "/dev/video5 is not connected");
        plugIn(2, camera());
        const Reading first("2");
        MIEN_SOON(!first.frames().empty());
        MIEN_CONTAINS(firstError("2"), "is in use");
    }

    void anUnpluggedCameraIsFoundAgainUnderAnotherNumber() {
        plugIn(0, camera());
        const Reading reading("0");
        MIEN_SOON(!reading.frames().empty());
        unplug(0);
        MIEN_SOON(toQString(reading.trouble()).contains("not connected"));

        FakeCamera other = camera({{V4L2_PIX_FMT_YUYV, {320, 180}, 30}});
        other.name = "Another";
        plugIn(0, other);
        FakeCamera moved = camera();
        moved.bus = "usb-2";
        plugIn(4, moved);
        const std::size_t before = reading.frames().size();
        MIEN_SOON(reading.frames().size() > before + 1);
        QCOMPARE(reading.trouble(), "");
        MIEN_AT_MOST(difference(reading.frames().back(), picture_), 4);
    }

    void aStalledCameraSaysSoAndResumes() {
        plugIn(0, camera());
        const Reading reading("0");
        MIEN_SOON(!reading.frames().empty());
        setStalled(0, true);
        MIEN_SOON(toQString(reading.trouble()).contains("sends no pictures"));
        setStalled(0, false);
        MIEN_SOON(reading.trouble().empty());
    }

    void closingDoesNotWaitForACameraThatNeverStarts() {
        plugIn(0, camera());
        setStalled(0, true);
        std::optional<Reading> reading(std::in_place, "0");
        MIEN_SOON(streamingMode(0).format != 0);
        reading.reset();
        // OpenCV is still within its ten-second wait for the first frame.
        QVERIFY(streamingMode(0).format != 0);
        setStalled(0, false);
        MIEN_SOON(streamingMode(0).format == 0);
    }

    void corruptAndEmptyFramesAreSkipped() {
        FakeCamera device = camera({{V4L2_PIX_FMT_MJPEG, {640, 360}, 30}});
        device.picture = [picture = picture_](int frame) { return frame % 4 == 0 ? picture : cv::Mat(~picture); };
        device.rewrite = [](int frame, std::vector<unsigned char>& bytes) {
            if (frame % 4 == 1)
                bytes.clear();
            else if (frame % 4 == 2)
                bytes.resize(bytes.size() / 2);
            else if (frame % 4 == 3)
                std::fill_n(bytes.begin(), 600, 7);
        };
        plugIn(0, device);
        const Reading reading("0");
        MIEN_SOON(reading.frames().size() >= 5);
        for (const cv::Mat& frame : reading.frames())
            MIEN_AT_MOST(difference(frame, picture_), 3);
    }

    void framesWithTheQuirksOfWebcamsDecode() {
        std::vector<unsigned char> encoded;
        cv::imencode(".jpg", picture_, encoded);
        const std::string plain(encoded.begin(), encoded.end());
        const std::size_t tables = plain.find("\xFF\xC4");
        const std::size_t scan = plain.find("\xFF\xDA");
        const std::map<const char*, std::string> frames{
            {"no Huffman tables", std::string(plain).erase(tables, scan - tables)},
            {"stray bytes in the header", std::string(plain).insert(scan, "stray")},
            {"stray bytes before the end", std::string(plain).insert(plain.size() - 2, 40, 'x')},
            {"padding", plain + std::string(999, '\0')}};
        const auto decode = [](const std::string& bytes) {
            return decodeMjpeg({reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()});
        };
        for (const auto& [quirk, bytes] : frames) {
            QVERIFY2(difference(decode(bytes), picture_) < 3, quirk);
            QVERIFY(decode(std::string(bytes).replace(bytes.find("\xFF\xC0") + 5, 4, "\xF0\xF0\xF0\xF0")).empty());
            QVERIFY2(decode(std::string(bytes).replace(bytes.find("\xFF\xDB") + 4, 1, "\x03")).empty(),
                     quirk); // no such table
        }
    }

    void greyDeepAndFlashingInfraredCamerasWork() {
        cv::Mat grey;
        cv::cvtColor(picture_, grey, cv::COLOR_BGR2GRAY);
        cv::cvtColor(grey, grey, cv::COLOR_GRAY2BGR);
        for (const __u32 format : {V4L2_PIX_FMT_GREY, V4L2_PIX_FMT_Y16, V4L2_PIX_FMT_YUYV, V4L2_PIX_FMT_MJPEG}) {
            FakeCamera device = camera({{format, {640, 360}, 30}});
            device.picture = [picture = grey](int frame) { return frame % 2 == 1 ? picture : cv::Mat(picture * 0.05); };
            plugIn(0, device);
            const Reading reading("0");
            MIEN_SOON(reading.frames().size() >= 6);
            for (const cv::Mat& frame : reading.frames())
                MIEN_AT_MOST(difference(frame, grey), 3);
        }
    }

    void everyListedFormatHasItsTrueColoursWithOrWithoutPadding() {
        cv::Mat grey;
        cv::cvtColor(picture_, grey, cv::COLOR_BGR2GRAY);
        cv::cvtColor(grey, grey, cv::COLOR_GRAY2BGR);
        for (const std::string name : {"MJPG", "JPEG", "YUYV", "UYVY", "NV12", "NV21", "YU12", "YV12", "411P", "BGR3",
                                       "RGB3", "BA81", "GBRG", "S910", "GREY", "Y10 ", "Y16 "}) {
            for (const int padding : {0, 32}) {
                plugIn(0, camera({{v4l2_fourcc(name[0], name[1], name[2], name[3]), {640, 360}, 30, false, padding}}));
                const bool isGrey = listCameras().at(0).modes.at(0).isMonochrome();
                const double error = difference(openSource("0")->read({}).value().pixels, isGrey ? grey : picture_);
                // S910 has four bits a pixel here.
                QVERIFY2(error < (name == "S910" ? 6 : 3),
                         qPrintable(toQString(name) + QString(" +%1: %2").arg(padding).arg(error)));
            }
        }
    }

    void aPaddedCameraSurvivesShortFramesAndAnUnplug() {
        FakeCamera padded = camera({{V4L2_PIX_FMT_NV12, {640, 360}, 30, false, 64}});
        padded.rewrite = [](int frame, std::vector<unsigned char>& bytes) {
            bytes.resize(bytes.size() / (1 + frame % 2));
        };
        plugIn(0, padded);
        const Reading reading("0");
        MIEN_SOON(reading.frames().size() > 3);
        unplug(0);
        MIEN_SOON(!reading.trouble().empty());
        plugIn(3, padded);
        MIEN_SOON(reading.trouble().empty());
        for (const cv::Mat& pixels : reading.frames())
            MIEN_AT_MOST(difference(pixels, picture_), 3);
    }

    void nodesThatNeedLibcameraArePassedOverAndNeverRetried() {
        QVERIFY(!unlistedCameraError());
        for (int node = 0; node < 8; ++node)
            plugIn(node, {.name = "ipu6", .needsLibcamera = true});
        plugIn(8, camera());
        QCOMPARE(listCameras().size(), 1U);
        QCOMPARE(listCameras()[0].path, "/dev/video8");
        MIEN_CONTAINS(unlistedCameraError().value().what(), "ipu6 works only through libcamera");
        MIEN_CONTAINS(errorOf([] { openSource("0", {"", true})->read({}); }), "only through libcamera");
    }

    void twinsAreToldApartAndNeitherStandsInForTheOther() {
        FakeCamera twin = camera();
        twin.bus = "usb-2";
        twin.picture = [](int) { return scene({}); };
        plugIn(0, camera());
        plugIn(1, twin);
        plugIn(2, twin);
        const std::vector<CameraDevice> cameras = listCameras();
        QCOMPARE(cameras.at(0).name, "Simulated Camera (usb-1)");
        QCOMPARE(cameras.at(2).name, "Simulated Camera (usb-2 #2)");
        for (const CameraDevice& one : cameras)
            QCOMPARE(findCamera(one.id).path, one.path);
        unplug(2);

        const Reading reading(cameras[0].id);
        MIEN_SOON(!reading.frames().empty());
        unplug(0);
        MIEN_SOON(reading.trouble().find("is not connected") != std::string::npos);
        FakeCamera moved = camera();
        moved.bus = "usb-3";
        plugIn(4, moved);
        MIEN_SOON(reading.trouble().empty());
        for (const cv::Mat& pixels : reading.frames())
            MIEN_AT_MOST(difference(pixels, picture_), 3);
    }
};

QTEST_GUILESS_MAIN(CamerasTest)
#include "cameras_test.moc"
