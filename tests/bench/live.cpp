// The real window on a simulated 720p camera at 30 fps: delay from the driver's hand-over to the painted frame,
// processor load and memory. With several cameras, each one's rate in the grid.
// With a folder, the camera's figures while that is scanned.
// usage: live_bench [FACES [CAMERAS | FOLDER]] [--mesh]      It needs a display, or QT_QPA_PLATFORM=offscreen.
#include "tests/bench/measure.h"
#include "tests/support/fake_camera.h"
#include "tests/support/window.h"

#include <QApplication>
#include <QTimer>

#include <opencv2/imgcodecs.hpp>

using namespace mien;
using namespace mien::test;
using namespace std::chrono_literals;

namespace {

std::vector<std::vector<unsigned char>> jpegsOf(int faces) {
    std::vector<std::vector<unsigned char>> jpegs(60);
    const int columns = cvCeil(std::sqrt(2.0 * faces));
    for (int frame = 0; frame < 60; ++frame) {
        const double sway = std::sin(2 * CV_PI * frame / 60);
        std::vector<Placed> placed;
        for (int face = 0; face < faces; ++face) {
            const cv::Point cell(face % columns, face / columns);
            const cv::Point2d centre = (cv::Point2d(cell) + cv::Point2d(0.5 + sway / 20, 0.7)) * 1280 / columns;
            placed.push_back({Who::Hopper, centre, 4.6 / columns, 3 * sway});
        }
        cv::imencode(".jpg", scene(placed, {1280, 720}), jpegs[frame], {cv::IMWRITE_JPEG_QUALITY, 85});
    }
    return jpegs;
}

void runFor(std::chrono::seconds time) {
    QEventLoop loop;
    QTimer::singleShot(time, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

void measureGrid(int faces, int cameras) {
    Desk desk;
    Gallery(desk.galleryFile(), Access::Write).add(std::array{enrolmentOf(Who::Hopper)});
    const auto jpegs = std::make_shared<const std::vector<std::vector<unsigned char>>>(jpegsOf(faces));
    for (int camera = 0; camera < cameras; ++camera) {
        plugIn(camera, {.modes = {{V4L2_PIX_FMT_MJPEG, {1280, 720}, 30}},
                        .rewrite = [jpegs](int frame, std::vector<unsigned char>& bytes) {
                            bytes = (*jpegs)[frame % jpegs->size()];
                        }});
        SavedCamera{std::to_string(camera), std::to_string(camera)}.save();
    }
    desk.launch();
    runFor(3s);
    std::vector<int> painted(cameras);
    const QObject counting;
    for (int camera = 0; camera < cameras; ++camera)
        QObject::connect(&desk.child<VideoView>(QString::number(camera)), &VideoView::framePainted, &counting,
                         [&painted, camera] { ++painted[camera]; });
    const double before = processorSeconds();
    runFor(20s);
    for (int camera = 0; const auto& one : desk.window->wall().cameras())
        std::printf("%zu faces at %.1f fps; ", one->feed.presenter().frame()->result.faces.size(),
                    painted[camera++] / 20.0);
    std::printf("%.2f cores, %.0f MB\n", (processorSeconds() - before) / 20, residentMegabytes());
}

} // namespace

int main(int count, char** arguments) {
    const QApplication application(count, arguments);
    cv::setNumThreads(0);
    const bool hasMesh = std::string_view(arguments[count - 1]) == "--mesh";
    count -= hasMesh ? 1 : 0;
    const bool scans = count > 2 && std::filesystem::is_directory(arguments[2]);
    if (count > 2 && !scans) {
        measureGrid(std::stoi(arguments[1]), std::stoi(arguments[2]));
        return 0;
    }
    std::mutex mutex;
    std::vector<Clock::time_point> handedOver;
    plugIn(0, {.modes = {{V4L2_PIX_FMT_MJPEG, {1280, 720}, 30}},
               .rewrite = [&, jpegs = jpegsOf(count > 1 ? std::stoi(arguments[1]) : 1)](
                              int frame, std::vector<unsigned char>& bytes) {
                   bytes = jpegs[frame % jpegs.size()];
                   const std::lock_guard lock(mutex);
                   handedOver.push_back(Clock::now());
               }});

    Desk desk;
    const Clock::time_point launched = Clock::now();
    desk.launch();
    if (hasMesh)
        desk.trigger("mesh");
    std::optional<Clock::duration> untilFirst;
    std::vector<double> delays;
    QObject::connect(&desk.view(), &VideoView::framePainted, [&](Clock::time_point captured) {
        untilFirst = untilFirst.value_or(Clock::now() - launched);
        // A frame is stamped after decoding; the hand-over before that stamp is its true start.
        const std::lock_guard lock(mutex);
        delays.push_back(std::chrono::duration<double, std::milli>(
                             Clock::now() - *std::prev(std::ranges::lower_bound(handedOver, captured)))
                             .count());
    });
    runFor(2s);
    if (scans) {
        Desk::drop(*desk.window, {std::filesystem::absolute(arguments[2])});
        desk.trigger("place-camera");
    }
    delays.clear();
    const double before = processorSeconds();
    runFor(10s);
    std::printf(
        "%zu faces: %.1f fps, delay %.1f ms (95%%: %.1f), %.2f cores, %.0f MB; first frame %ld ms after the window\n",
        desk.faces().size(), static_cast<double>(delays.size()) / 10, percentile(delays, 0.5), percentile(delays, 0.95),
        (processorSeconds() - before) / 10, residentMegabytes(), untilFirst.value() / 1ms);
}
