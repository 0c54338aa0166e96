#include "models/networks.h"
#include "vision/analysis/analyzer.h"
#include "vision/analysis/eyes.h"
#include "vision/analysis/movements.h"
#include "vision/faces/network_input.h"
#include "vision/faces/pose.h"
#include "vision/faces/smoothing.h"

namespace mien {
namespace {

constexpr float meshCropGrowth = 1.5F;
/// Well below even odds, since a detector has seen a face there already.
constexpr float leastFaceLogit = -4;

/// Where the mesh's own square usually lies. The mesh reaches up the forehead, and the 68 points end at the brows.
Square expectedMeshSquare(const Landmarks& points) {
    Square square = levelSquare(points, 1);
    square.centre = square.at(0.5F, 0.41F);
    square.side *= 1.16F * meshCropGrowth;
    return square;
}

struct MeshReading {
    std::vector<cv::Point3f> points;
    float faceLogit;
};

MeshReading readMesh(const MeshNet& network, const Picture& picture, const Square& square, Workspace& workspace) {
    constexpr int side = MeshNet::format.side;
    const MeshNet::Output found = forward(network, picture.crop(square, side), workspace);
    MeshReading reading{{}, found.faceLogit};
    for (std::size_t i = 0; i < found.points.size(); i += 3) {
        const cv::Point2f point = square.at(found.points[i] / side, found.points[i + 1] / side);
        reading.points.emplace_back(point.x, point.y, found.points[i + 2] / side * square.side);
    }
    return reading;
}

void measureMesh(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace) {
    const Networks::Pack& pack = analyzer.networks().pack.value();
    const Square expected = expectedMeshSquare(face.landmarks.value());
    MeshReading reading = readMesh(*pack.mesh, picture, expected, workspace);
    // The network copes with a square that is a little off, so most faces need no second look.
    const Square own = levelSquare(reading.points, meshCropGrowth);
    if (cv::norm(own.centre - expected.centre) > 0.06 * own.side || std::abs(std::log(own.side / expected.side)) > 0.15)
        reading = readMesh(*pack.mesh, picture, own, workspace);
    if (reading.faceLogit < leastFaceLogit)
        return;
    const cv::Mat_<float> values = cv::Mat(reading.points).reshape(1);
    const MovementNet::Output scores = pack.movements->forward({values[0], values.total()}, workspace);
    face.movements.assign(scores.begin(), scores.end());
    const Pose pose = estimatePose(reading.points);
    face.mesh = {std::move(reading.points), pose, pack.mesh->triangles()};
    face.eyes = eyesIn(*face.mesh, picture.size());
}

/// The eyes keep the lids as they were measured, since smoothing would flatten a blink.
class MeshSmoother : public Smoother {
public:
    void update(Face& face, double elapsedSeconds) override {
        constexpr float certainChange = 0.15F;
        if (!face.mesh) {
            points_.clear();
            return;
        }
        if (!points_.empty()) {
            face.mesh->points = smoothed(points_, face.mesh->points, elapsedSeconds);
            face.mesh->pose = estimatePose(face.mesh->points);
            for (std::size_t i = 0; i < movements_.size(); ++i)
                face.movements[i] = smoothed(movements_[i], face.movements[i], certainChange, elapsedSeconds);
        }
        points_ = face.mesh->points;
        movements_ = face.movements;
    }

private:
    std::vector<cv::Point3f> points_;
    std::vector<float> movements_;
};

Fields movementFields(const Analyzer& analyzer) {
    static_assert(movementNames.size() == MovementNet::scores);
    if (!analyzer.networks().pack)
        return {};
    return {{.analysis = Analysis::Mesh,
             .key = "movements",
             .kind = Field::Kind::Scores,
             .read = [](const Face& face) { return face.movements; },
             .classes = {movementNames.begin(), movementNames.end()}}};
}

} // namespace

const FaceAnalysis meshAnalysis{.id = Analysis::Mesh,
                                .run = measureMesh,
                                .intervalSeconds = 0,
                                .makeSmoother = makeSmoother<MeshSmoother>,
                                .fields = movementFields};

} // namespace mien
