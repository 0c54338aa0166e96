#include "tests/support/editing.h"
#include "tests/support/fake_camera.h"
#include "vision/media/cameras/v4l2_device.h"
#include "vision/media/copy_writer.h"

#include <opencv2/imgproc.hpp>

using namespace mien;
using namespace mien::test;

class CallsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { unplugAll(); }

    void aCallSeesOnlyTheKeptPersonWhoIsRemembered() {
        const cv::Mat picture = scene(sideBySide(0));
        plugIn(0, {.picture = [=](int) { return picture.clone(); }});
        Desk desk;
        desk.launch();
        keepHopper(desk);
        desk.trigger("blur");
        desk.launch();
        MIEN_SOON(desk.frame());
        desk.trigger("send");
        MIEN_CONTAINS(Editing(desk).answer(), "modprobe v4l2loopback");
        QVERIFY(!desk.action("send").isChecked());

        plugIn(10, {.name = "Mien", .isLoopback = true});
        desk.trigger("send");
        MIEN_SOON(picturesSentTo(10).size() > 5 && isShown(picturesSentTo(10).back(), picture, sideBySide(0)[1]));
        for (const cv::Mat& sent : picturesSentTo(10))
            QVERIFY(isHidden(sent, picture, sideBySide(0)[0]));
        const cv::Mat plain = picturesSentTo(10).back();
        desk.trigger("sendOverlay");
        MIEN_SOON(cv::norm(picturesSentTo(10).back(), plain, cv::NORM_INF) > 150);
        desk.window->feed().open(writePhoto(desk.home / "private.png", picture));
        QVERIFY(!desk.action("send").isChecked());
    }

    void aCallNeverSeesSomeoneWhoWalksIn() {
        const auto start = std::make_shared<std::atomic<int>>(INT_MAX);
        const auto latest = std::make_shared<std::atomic<int>>(0);
        // On black, so that any bright pixel in the band of her face is a leak.
        const cv::Mat head = portrait(Who::Collins).rowRange(0, 260);
        plugIn(0, {.picture = [=](int frame) {
                   cv::Mat picture = cv::Mat::zeros(360, 640, CV_8UC3);
                   const int steps = std::clamp((*latest = frame) - *start, 0, 30);
                   drawPortrait(picture, head, cv::Point2d(12 * steps - 170, 180), 1);
                   return picture;
               }});
        plugIn(10, {.name = "Mien", .isLoopback = true});
        Desk desk;
        desk.launch();
        desk.window->settings().setCoverStyle({CoverStyle::Fill::Solid});
        desk.trigger("blur");
        MIEN_SOON(desk.frame() && desk.frame()->result.settings.forHiding);
        desk.trigger("send");
        MIEN_SOON(!picturesSentTo(10).empty());
        *start = latest->load();
        MIEN_SOON(cv::mean(picturesSentTo(10).back()({300, 60, 30, 30}))[0] > 100);
        for (const cv::Mat& sent : picturesSentTo(10)) {
            // The portrait's right edge tells where her nose is.
            cv::Mat lit;
            cv::inRange(sent.row(55), cv::Scalar::all(60), cv::Scalar::all(255), lit);
            const int nose = cv::boundingRect(lit).br().x - 160;
            const cv::Rect face = cv::Rect(nose - 30, 140, 60, 65) & cv::Rect({}, sent.size());
            QVERIFY(face.empty() || cv::norm(sent(face), cv::NORM_INF) < 30);
        }
    }

    void aVirtualCameraSaysWhyItCannotBeUsed() {
        const auto errorAt = [](const char* path) {
            return errorOf([=] { CopyWriter(path, {SourceKind::Demo, "demo"}); });
        };
        plugIn(0, {});
        MIEN_CONTAINS(errorAt("/dev/video0"), "is not a virtual camera");
        plugIn(1, {.isBusy = true, .isLoopback = true});
        plugIn(2, {.isForbidden = true, .isLoopback = true});
        MIEN_CONTAINS(errorAt("/dev/video0"), "modprobe -r v4l2loopback");
        MIEN_CONTAINS(errorAt("/dev/video1"), "fed by another program");
        MIEN_CONTAINS(errorAt("/dev/video2"), "usermod");
        MIEN_CONTAINS(errorAt("/dev/video7"), "video_nr=7");

        plugIn(3, {.isLoopback = true});
        MIEN_CONTAINS(errorAt("/dev/video7"), "but /dev/video3 is");
        VirtualCamera().write(scene({}, {321, 181}));
        v4l2_capability about{};
        QVERIFY(V4l2Device("/dev/video3").control(VIDIOC_QUERYCAP, &about) &&
                (about.device_caps & V4L2_CAP_VIDEO_OUTPUT) != 0);
        VirtualCamera().write(scene({}, {400, 400}));
        const cv::Mat fitted = picturesSentTo(3).at(0);
        QCOMPARE(fitted.size(), cv::Size(322, 182));
        MIEN_AT_MOST(difference(fitted.colRange(80, 240), scene({}, {160, 182})), 2);
    }
};

QTEST_MAIN(CallsTest)
#include "calls_test.moc"
