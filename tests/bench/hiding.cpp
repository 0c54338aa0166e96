// How fast a 720p video is blurred, decoding and encoding included, and the memory along the way. Needs ffmpeg.
// usage: hiding_bench [SECONDS_OF_VIDEO]
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "vision/hiding/blur_file.h"

#include <cstdio>

using namespace mien;
using namespace mien::test;

namespace {

/// Ten seconds in which two people sway, and two walk through, so that tracks come and go.
void writeLoop(const std::filesystem::path& file) {
    VideoWriter writer(file);
    for (int frame = 0; frame < 300; ++frame) {
        const double sway = std::sin(2 * CV_PI * frame / 100);
        writer.write(scene({{Who::Collins, cv::Point2d(300 + 40 * sway, 190), 0.9, 6 * sway},
                            {Who::Hopper, cv::Point2d(950, 190 + 20 * sway), 0.9, -6 * sway},
                            {Who::Hopper, cv::Point2d(5.4 * frame - 170, 560), 0.7},
                            {Who::Collins, cv::Point2d(1450 - 5.4 * frame, 600), 0.5}},
                           {1280, 720}),
                     frame / 30.0);
    }
    writer.finish();
}

} // namespace

int main(int count, char** arguments) {
    cv::setNumThreads(0);
    const int loops = std::max((count > 1 ? std::stoi(arguments[1]) : 30) / 10, 1);
    const Scratch scratch;
    writeLoop(scratch / "loop.mp4");
    if (!runTool("ffmpeg", {"-v", "error", "-stream_loop", std::to_string(loops - 1), "-i", scratch / "loop.mp4", "-c",
                            "copy", scratch / "long.mp4"}))
        return 1;

    analyzer();
    int tenths = 0;
    const Progress progress{[&](double done) {
        if (done * 10 > tenths + 0.5) {
            std::printf("%d%%: %.0f MB\n", 10 * tenths++ + 5, residentMegabytes());
            std::fflush(stdout);
        }
    }};
    BlurResult result;
    const double seconds = millisecondsFor([&] {
                               result = blurFile(analyzer(), {scratch / "long.mp4", scratch / "copy.mp4"}, progress);
                           }) /
                           1000;
    std::printf("%d s of video with %zu tracks in %.1f s: %.2f times real time\n", 10 * loops,
                result.plan.tracks.size(), seconds, 10 * loops / seconds);
}
