#include "models/networks.h"
#include "vision/analysis/analyzer.h"
#include "vision/analysis/blinks.h"
#include "vision/faces/network_input.h"

namespace mien {
namespace {

constexpr float leastEyeWidth = 12; // pixels
constexpr float mostYawForEyes = 40;

/// Measures one eye. The network knows only the eye on the picture's left, so the other is mirrored.
Eyes::Shape findEye(const Networks& networks, const Picture& picture, const Landmarks& points, bool isRight,
                    Workspace& workspace) {
    constexpr int side = IrisNet::format.side;
    const cv::Point2f from = points[isRight ? 42 : 36];
    const cv::Point2f to = points[isRight ? 45 : 39];
    const Square square{(from + to) / 2, 2.3F * static_cast<float>(cv::norm(to - from)), levelSquare(points, 1).angle};
    cv::Mat crop = picture.crop(square, side);
    if (isRight)
        cv::flip(crop, crop, 1);
    const IrisNet::Output found = forward(*networks.iris, crop, workspace);
    const auto point = [&](std::size_t index) {
        const float across = found.at(3 * index) / side;
        return square.at(isRight ? 1 - across : across, found.at(3 * index + 1) / side);
    };

    // The network gives the lower lid, and then the upper one in the same direction.
    Eyes::Shape shape{{}, point(IrisNet::contourPoints)};
    for (std::size_t i = 0; i < shape.outline.size(); ++i)
        shape.outline[i] = point(i <= 8 ? i : 24 - i);
    for (std::size_t rim = 1; rim < IrisNet::irisPoints; ++rim)
        shape.irisRadius += static_cast<float>(cv::norm(point(IrisNet::contourPoints + rim) - shape.iris)) / 4;
    return shape;
}

void measureEyes(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace) {
    const Landmarks& points = face.landmarks.value();
    const cv::Rect2f inside({}, cv::Size2f(picture.size()));
    if (cv::norm(points[39] - points[36]) + cv::norm(points[45] - points[42]) < 2 * leastEyeWidth ||
        std::abs(face.pose.yaw) > mostYawForEyes || !inside.contains(points[36]) || !inside.contains(points[45]))
        return;

    Eyes eyes;
    for (std::size_t side = 0; side < 2; ++side) {
        const Eyes::Shape& eye = eyes.shapes[side] =
            findEye(analyzer.networks(), picture, points, side == 1, workspace);
        const float width = std::max(static_cast<float>(cv::norm(eye.outline[8] - eye.outline[0])), 1.0F);
        eyes.openness[side] = static_cast<float>(cv::norm(eye.outline[12] - eye.outline[4])) / width;
        const cv::Point2f offset = (eye.iris - (eye.outline[0] + eye.outline[8]) / 2) / width;
        eyes.gaze += cv::Point2f(offset.x, -offset.y) / 2;
    }
    eyes.areOpen = eyes.meanOpenness() >= shutOpenness;
    face.eyes = eyes;
}

/// Only marks blinks. Smoothing would hide a blink that lasts one frame.
class BlinkMarker : public Smoother {
public:
    void update(Face& face, double elapsedSeconds) override {
        unseenSeconds_ += elapsedSeconds;
        if (face.eyes)
            face.eyes->endsBlink = finder_.add(face.eyes->meanOpenness(), std::exchange(unseenSeconds_, 0));
    }

private:
    BlinkFinder finder_;
    double unseenSeconds_ = 0;
};

} // namespace

const FaceAnalysis eyesAnalysis{
    .id = Analysis::Eyes, .run = measureEyes, .intervalSeconds = 0, .makeSmoother = makeSmoother<BlinkMarker>};

} // namespace mien
