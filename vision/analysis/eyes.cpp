#include "vision/analysis/eyes.h"

#include "models/networks.h"
#include "vision/analysis/analyzer.h"
#include "vision/analysis/blinks.h"
#include "vision/faces/network_input.h"

namespace mien {
namespace {

constexpr float leastEyeWidth = 12; // pixels
constexpr float mostYawForIris = 32;
constexpr float mostYawForMesh = 40;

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

/// `corners` go from the picture's left to its right.
bool canJudgeEyes(const std::array<cv::Point2f, 4>& corners, cv::Size picture) {
    const cv::Rect2f inside({}, cv::Size2f(picture));
    return cv::norm(corners[1] - corners[0]) + cv::norm(corners[3] - corners[2]) >= 2 * leastEyeWidth &&
           inside.contains(corners[0]) && inside.contains(corners[3]);
}

Eyes eyesOf(const std::array<Eyes::Shape, 2>& shapes, float shutBelow) {
    Eyes eyes;
    eyes.shapes = shapes;
    for (std::size_t side = 0; side < 2; ++side) {
        const Eyes::Shape& eye = shapes[side];
        const float width = std::max(static_cast<float>(cv::norm(eye.outline[8] - eye.outline[0])), 1.0F);
        eyes.openness[side] = static_cast<float>(cv::norm(eye.outline[12] - eye.outline[4])) / width;
        const cv::Point2f offset = (eye.iris - (eye.outline[0] + eye.outline[8]) / 2) / width;
        eyes.gaze += cv::Point2f(offset.x, -offset.y) / 2;
    }
    eyes.areOpen = eyes.meanOpenness() >= shutBelow;
    return eyes;
}

void measureEyes(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace) {
    const Landmarks& points = face.landmarks.value();
    if (canJudgeEyes({points[36], points[39], points[42], points[45]}, picture.size()) &&
        std::abs(face.pose.yaw) <= mostYawForIris)
        face.eyes = eyesOf({findEye(analyzer.networks(), picture, points, false, workspace),
                            findEye(analyzer.networks(), picture, points, true, workspace)},
                           shutOpenness);
}

/// Only marks blinks. Smoothing would hide a blink that lasts one frame.
class BlinkMarker : public Smoother {
public:
    void update(Face& face, double elapsedSeconds) override {
        unseenSeconds_ += elapsedSeconds;
        if (face.eyes)
            face.eyes->endsBlink = finder_.add(face.eyes->meanOpenness(), std::exchange(unseenSeconds_, 0),
                                               face.mesh ? shutOpennessOfMesh : shutOpenness);
    }

private:
    BlinkFinder finder_;
    double unseenSeconds_ = 0;
};

} // namespace

std::optional<Eyes> eyesIn(const Mesh& mesh, cv::Size picture) {
    // From the outer corner along the lower lid and back along the upper, and then the iris's centre.
    constexpr std::array<std::array<int, 17>, 2> vertices{
        {{33, 7, 163, 144, 145, 153, 154, 155, 133, 173, 157, 158, 159, 160, 161, 246, 468},
         {263, 249, 390, 373, 374, 380, 381, 382, 362, 398, 384, 385, 386, 387, 388, 466, 473}}};
    const auto point = [&](int vertex) { return cv::Point2f(mesh.points.at(vertex).x, mesh.points.at(vertex).y); };
    if (!canJudgeEyes({point(33), point(133), point(362), point(263)}, picture) ||
        std::abs(mesh.pose.yaw) > mostYawForMesh)
        return std::nullopt;
    std::array<Eyes::Shape, 2> shapes;
    for (std::size_t side = 0; side < 2; ++side) {
        Eyes::Shape& shape = shapes[side];
        std::ranges::transform(std::span(vertices[side]).first(shape.outline.size()), shape.outline.begin(), point);
        shape.iris = point(vertices[side].back());
        for (int rim = 1; rim <= 4; ++rim)
            shape.irisRadius += static_cast<float>(cv::norm(point(vertices[side].back() + rim) - shape.iris)) / 4;
    }
    return eyesOf(shapes, shutOpennessOfMesh);
}

const FaceAnalysis eyesAnalysis{
    .id = Analysis::Eyes, .run = measureEyes, .intervalSeconds = 0, .makeSmoother = makeSmoother<BlinkMarker>};

} // namespace mien
