#pragma once

#include "models/nets/bottleneck.h"

namespace mien {

/// MediaPipe's face mesh, from an eyes-level square of 1.5 times the face's extent.
class MeshNet {
public:
    static constexpr InputFormat format{256, {0, 0, 0}, 1.0F / 255};
    static constexpr int vertices = 478; ///< the last ten are the irises: each one's centre, and four points of its rim

    struct Output {
        std::array<float, std::size_t{3} * vertices> points; ///< x, y and depth, in the input's pixels
        float faceLogit;                                     ///< that the input shows a face
    };
    /// Vertex numbers, anticlockwise as the camera sees a frontal face.
    using Triangles = std::vector<std::array<int, 3>>;

    explicit MeshNet(const Weights& weights, const Kernels& kernels = bestKernels());

    Output forward(const Tensor& face, Workspace& workspace) const;
    const std::shared_ptr<const Triangles>& triangles() const { return triangles_; }

private:
    Convolution opening_;
    std::vector<Bottleneck> blocks_;
    Convolution closing_; ///< the points, and then the logit
    std::shared_ptr<const Triangles> triangles_;
};

} // namespace mien
