#include "tests/support/fake_camera.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/services.h"
#include "vision/media/cameras/pipewire_camera.h"
#include "vision/media/cameras/virtual_camera.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

const cv::Scalar orange(0, 128, 255);
const cv::Scalar blue(255, 0, 0);

/// One that makes GStreamer pad its rows, except where it would pad each plane differently.
int widthIn(const QString& format) {
    return format == "I420" ? 320 : 322;
}

/// GStreamer plays the other side, so that both sides don't share one mistake.
struct OtherCamera : Daemon {
    OtherCamera(const QString& name, const QString& format, const QString& colour = "0xffff8000") {
        start("gst-launch-1.0",
              {"-q", "videotestsrc", "is-live=true", "pattern=solid-color", "foreground-color=" + colour, "!",
               QString("video/x-raw,width=%1,height=240,framerate=15/1,format=%2").arg(widthIn(format)).arg(format),
               "!", "pipewiresink", "mode=provide",
               "stream-properties=p,media.class=Video/Source,media.role=Camera,node.name=" + name +
                   ",node.description=" + name});
    }
};

bool isListed(const std::string& name) {
    return std::ranges::count(listCameras(), name, &CameraDevice::name) == 1;
}

/// Nothing if no frame comes within that time.
std::optional<Frame> readWithin(Source& source, std::chrono::milliseconds patience) {
    std::stop_source stop;
    const std::jthread timer([&](const std::stop_token& done) {
        sleepUntil(Clock::now() + patience, done);
        stop.request_stop();
    });
    return source.read(stop.get_token());
}

/// What a call program would see of Mien's camera. Empty if it gets nothing.
cv::Mat pictureInCall(const Scratch& scratch, cv::Size size) {
    const fs::path file = scratch / "call.raw";
    fs::remove(file);
    Daemon call;
    call.start("gst-launch-1.0", {"-q", "pipewiresrc", "target-object=mien.Mien", "num-buffers=3", "!", "videoconvert",
                                  "!", "video/x-raw,format=BGR", "!", "filesink", "location=" + toQString(file)});
    call.waitForFinished(5000);
    std::string bytes = readFile(file);
    return bytes.size() < std::size_t{3} * size.area() ? cv::Mat() : cv::Mat(size, CV_8UC3, bytes.data()).clone();
}

} // namespace

class PipeWireTest : public QObject, ProgramUser {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { unplugAll(); }

    void aCameraIsListedAndReadInEachFormat() {
        const PipeWire daemon;
        plugIn(0, {});
        for (const char* format : {"YUY2", "NV12", "I420", "RGBx", "BGRA", "RGB"}) {
            const OtherCamera camera(format, format);
            MIEN_SOON(isListed(format));
            const CameraDevice listed = listCameras().back();
            QCOMPARE(listCameras().front().path, "/dev/video0");
            QVERIFY(listed.modes.at(0).text().starts_with(std::to_string(widthIn(format)) + "x240@15"));
            const Frame frame = readWithin(*openSource(listed.id, {.waitForLiveSource = true}), 60s).value();
            QVERIFY2(difference(frame.pixels, cv::Mat(240, widthIn(format), CV_8UC3, orange)) < 4, format);
        }
        startAfresh();
        const OtherCamera camera("Laptop", "YUY2");
        MIEN_SOON(isListed("Laptop"));
        MIEN_CONTAINS(mien({"cameras"}).output, "pipewire:Laptop  Laptop");
    }

    void aCameraComesBackAfterARestartAndNoOtherTakesItsPlace() {
        PipeWire daemon;
        std::optional<OtherCamera> camera(std::in_place, "Front", "YUY2");
        std::optional<OtherCamera> other(std::in_place, "Back", "YUY2", "0xff0000ff");
        MIEN_SOON(isListed("Front") && isListed("Back"));
        bool wasDown = false;
        const auto source =
            openSource("pipewire:Front", {.waitForLiveSource = true,
                                          .onTrouble = [&](const auto& trouble) { wasDown = wasDown || trouble; }});
        const auto isOrange = [](const Frame& frame) { return cv::norm(cv::mean(frame.pixels), orange) < 12; };
        QVERIFY(isOrange(readWithin(*source, 60s).value()));
        for (const bool restarts : {false, true}) {
            wasDown = false;
            restarts ? daemon.stop() : camera.reset();
            for (const auto end = Clock::now() + 60s; !wasDown && Clock::now() < end;)
                if (const std::optional<Frame> frame = readWithin(*source, 4s))
                    QVERIFY(isOrange(*frame));
            QVERIFY(wasDown);
            if (restarts)
                daemon.start();
            camera.emplace("Front", "YUY2");
            QVERIFY(isOrange(readWithin(*source, 60s).value()));
        }
    }

    void aCallSeesHiddenFacesAlsoAfterARestart() {
        PipeWire daemon;
        const cv::Mat picture = scene(sideBySide(0));
        const fs::path clip = writeVideo(
            files_ / "short.mp4", [](int) { return sideBySide(0); }, 30);
        QVERIFY(
            runTool("ffmpeg", {"-v", "error", "-stream_loop", "200", "-i", clip, "-c", "copy", files_ / "long.mp4"}));
        Daemon sender;
        sender.start(MIEN_PROGRAM,
                     {"blur", toQString(files_ / "long.mp4"), "pipewire:", "--gallery", toQString(files_ / "g.db")});
        for (int round = 0; round < 2; ++round) {
            cv::Mat seen;
            MIEN_SOON(isListed("Mien") && (!seen.empty() || !(seen = pictureInCall(files_, picture.size())).empty()));
            QVERIFY(isHidden(seen, picture, sideBySide(0)[0]) && isHidden(seen, picture, sideBySide(0)[1]));
            MIEN_AT_MOST(difference(seen.rowRange(290, 350), picture.rowRange(290, 350)), 8);
            daemon.stop();
            daemon.start();
        }
    }

    void theWindowsCameraNeedsNoModuleAndIsNotItsOwnSource() {
        std::optional<PipeWire> daemon(std::in_place);
        VirtualCamera camera;
        QVERIFY(camera.isOnlyInPipeWire());
        camera.write(cv::Mat(181, 321, CV_8UC3, blue));
        MIEN_SOON(pipeWireIo()->listNodes().size() == 1);
        QVERIFY(listCameras().empty());
        daemon.reset();
        MIEN_CONTAINS(errorOf([] { VirtualCamera("pipewire:"); }), "PipeWire is not running");
    }

    void eachCameraIsListedOnce() {
        const std::vector<CameraMode> modes{{640, 480, 30, "YUYV"}};
        std::vector<CameraDevice> cameras{{"/dev/video0", "Webcam", "camera:Webcam@usb-1", modes},
                                          {"/dev/video2", "/dev/video2", "/dev/video2", {}}};
        addPipeWireCameras(
            cameras, {{"a", "Webcam (V4L2)", "1", "v4l2:/dev/video0", false, modes},
                      {"b", "Webcam", "2", R"(libcamera:\_SB_.PCI0.XHC_.RHUB.HS08-8:1.0-04f2:b6ea)", false, modes},
                      {"c", "Forbidden (V4L2)", "3", "v4l2:/dev/video2", false, modes},
                      {"d", "Built-in Front Camera", "4", R"(libcamera:\_SB_.PC00.LNK1)", false, modes}});
        QCOMPARE(cameras.size(), 3U);
        QCOMPARE(cameras[0].path + ' ' + cameras[1].path + ' ' + cameras[2].path, "/dev/video0 pipewire:c pipewire:d");
    }
};

QTEST_GUILESS_MAIN(PipeWireTest)
#include "pipewire_test.moc"
