#include "vision/faces/pose.h"

#include <numbers>

namespace mien {
namespace {

/// A point of an average frontal face: x to the picture's right, y down, and z away from the camera.
struct RigidPoint {
    int index;
    float x;
    float y;
    float z;
};

/// The nose's ridge and the eyes' corners, in millimetres. Their depths were fitted to the views in 1,200 portraits.
constexpr auto rigidLandmarks = std::to_array<RigidPoint>({{27, 0.0F, -9.2F, -3.8F},
                                                           {28, 0.0F, 3.9F, -12.7F},
                                                           {29, 0.0F, 16.1F, -22.5F},
                                                           {30, 0.0F, 27.6F, -25.3F},
                                                           {36, -44.9F, -10.1F, 19.1F},
                                                           {39, -19.9F, -9.1F, 13.1F},
                                                           {42, 19.9F, -9.1F, 13.1F},
                                                           {45, 44.9F, -10.1F, 19.1F}});

/// Those, the forehead and the temples, as in MediaPipe's typical face.
constexpr auto rigidVertices = std::to_array<RigidPoint>({{4, 0.0F, 33.4F, -49.9F},
                                                          {5, 0.0F, 25.1F, -46.5F},
                                                          {6, 0.0F, 4.1F, -32.0F},
                                                          {10, 0.0F, -53.8F, -18.9F},
                                                          {33, -44.5F, 2.2F, -5.8F},
                                                          {54, -62.8F, -37.4F, 11.7F},
                                                          {127, -77.4F, 5.1F, 46.0F},
                                                          {133, -18.6F, 2.9F, -11.6F},
                                                          {162, -75.6F, -12.3F, 35.9F},
                                                          {168, 0.0F, -3.9F, -26.4F},
                                                          {195, 0.0F, 18.2F, -41.8F},
                                                          {197, 0.0F, 11.5F, -37.2F},
                                                          {234, -76.6F, 22.1F, 50.3F},
                                                          {263, 44.5F, 2.2F, -5.8F},
                                                          {284, 62.8F, -37.4F, 11.7F},
                                                          {356, 77.4F, 5.1F, 46.0F},
                                                          {362, 18.6F, 2.9F, -11.6F},
                                                          {389, 75.6F, -12.3F, 35.9F},
                                                          {454, 76.6F, 22.1F, 50.3F}});

float degrees(double radians) {
    return static_cast<float>(radians * 180 / std::numbers::pi);
}

/// The rows of `view` are the picture's axes in the face's frame.
Pose poseOf(const cv::Matx23d& view) {
    const cv::Vec3d away = cv::Vec3d(view.val).cross(cv::Vec3d(view.val + 3));
    return {degrees(std::asin(std::clamp(away[0], -1.0, 1.0))), degrees(std::atan2(-away[1], away[2])),
            degrees(std::atan2(view(1, 0), view(0, 0)))};
}

/// The matrix with orthonormal rows that is nearest to this one.
template <int Rows>
cv::Matx<double, Rows, 3> orthonormalised(const cv::Matx<double, Rows, 3>& matrix) {
    cv::Matx<double, Rows, 1> scales;
    cv::Matx<double, Rows, Rows> left;
    cv::Matx<double, Rows, 3> right;
    cv::SVD::compute(matrix, scales, left, right);
    return left * right;
}

} // namespace

Pose estimatePose(const Landmarks& points) {
    cv::Matx44d normal;
    cv::Matx<double, 4, 2> moments;
    for (const RigidPoint& point : rigidLandmarks) {
        const cv::Vec4d model(point.x, point.y, point.z, 1);
        normal += model * model.t();
        moments += model * cv::Matx12d(points[point.index].x, points[point.index].y);
    }
    return poseOf(orthonormalised(normal.solve(moments, cv::DECOMP_CHOLESKY).get_minor<3, 2>(0, 0).t()));
}

Pose estimatePose(const std::vector<cv::Point3f>& mesh) {
    cv::Point3d centre;
    for (const RigidPoint& point : rigidVertices)
        centre += cv::Point3d(mesh.at(point.index)) / static_cast<double>(rigidVertices.size());
    cv::Matx33d covariance;
    for (const RigidPoint& point : rigidVertices)
        covariance += cv::Vec3d(cv::Point3d(mesh[point.index]) - centre) * cv::Matx13d(point.x, point.y, point.z);
    return poseOf(orthonormalised(covariance).get_minor<2, 3>(0, 0));
}

} // namespace mien
