// The pipeline's time a frame as the faces grow in number, and its memory over a long run. Decoding is left out.
// usage: scaling_bench [FRAMES_OF_THE_LONG_RUN]
#include "models/core/tensor.h"
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"

#include <cstdio>

using namespace mien;
using namespace mien::test;

namespace {

/// One second of heads that sway in a grid.
std::vector<cv::Mat> crowd(int faces, cv::Size size) {
    const int columns = std::max(1, cvCeil(std::sqrt(faces * size.aspectRatio())));
    const int rows = divideRoundingUp(faces, columns);
    const float pitch = std::min(static_cast<float>(std::min(size.width / columns, size.height / rows)), 300.0F);
    const std::array heads{portrait(Who::Collins)(cv::Rect(75, 25, 170, 170)),
                           portrait(Who::Hopper)(cv::Rect(65, 40, 200, 200))};
    std::vector<cv::Mat> frames;
    for (int frame = 0; frame < 30; ++frame) {
        frames.push_back(scene({}, size));
        for (int face = 0; face < faces; ++face) {
            const double phase = 2 * CV_PI * frame / 30 + face;
            const cv::Point cell(face % columns, face / columns);
            const cv::Point2f centre = (cv::Point2d(cell) + cv::Point2d(0.5 + 0.04 * std::sin(phase), 0.5)) * pitch;
            drawPortrait(frames.back(), heads.at(face % 2), centre, pitch / static_cast<float>(heads.at(face % 2).cols),
                         4 * std::cos(phase));
        }
    }
    return frames;
}

void play(const std::vector<cv::Mat>& frames, int count, int minFace, const ResultSink& sink) {
    const AnalysisSettings settings{.minFace = minFace, .matcher = matcherOf({Who::Collins})};
    Pipeline pipeline(analyzer(), Pipeline::Policy::KeepAll, sink);
    for (int frame = 0; frame < count; ++frame)
        pipeline.submit({frames[frame % frames.size()].clone(), frame / 30.0}, settings);
    pipeline.drain();
}

} // namespace

int main(int count, char** arguments) {
    cv::setNumThreads(0);
    if (count > 1) {
        const int frames = std::stoi(arguments[1]);
        // The face leaves for a while every ten seconds, so that tracks come and go.
        std::vector<cv::Mat> loop(300, scene({}));
        const std::vector<cv::Mat> second = crowd(1, {640, 360});
        for (int frame = 0; frame < 120; ++frame)
            loop[frame] = second[frame % 30];
        play(loop, frames, 0, [&](const FrameResult& result) {
            if ((result.index + 1) % (frames / 10) == 0)
                std::printf("frame %ld: %.1f MB\n", result.index + 1, residentMegabytes());
        });
        return 0;
    }

    analyzer();
    for (const int faces : {1, 5, 20, 50, 100, 200}) {
        constexpr int frames = 90;
        const std::vector<cv::Mat> second = crowd(faces, {1920, 1080});
        std::size_t found = 0;
        const double time =
            millisecondsFor(
                [&] { play(second, frames, 40, [&](const FrameResult& result) { found += result.faces.size(); }); }) /
            frames;
        std::printf("1080p, %3d faces (%.1f found): %6.1f ms a frame, %.0f fps\n", faces,
                    static_cast<double>(found) / frames, time, 1000 / time);
    }
}
