#include "models/nets/mesh_net.h"

#include <algorithm>

namespace mien {
namespace {

Filter readMeshClosing(const Weights& weights) {
    Filter filter = readNumbered(weights, 105, 2, 128, 3 * MeshNet::vertices);
    filter.appendOutputs(readNumbered(weights, 104, 2, 128, 1));
    return filter;
}

MeshNet::Triangles readTriangles(const Weights& weights) {
    const int count = weights.shape("triangles", 2)[0];
    MeshNet::Triangles triangles(count);
    for (int index = 0; const float vertex : weights.values("triangles", {count, 3})) {
        if (vertex < 0 || vertex >= MeshNet::vertices)
            throw ModelError(weights.file(), "tensor \"triangles\" has a vertex that the mesh lacks");
        triangles[index / 3][index % 3] = static_cast<int>(vertex);
        ++index;
    }
    return triangles;
}

} // namespace

MeshNet::MeshNet(const Weights& weights, const Kernels& kernels)
    : opening_(kernels, readNumbered(weights, 0, 3, 3, 16), 2, Padding::Same),
      closing_(kernels, readMeshClosing(weights)),
      triangles_(std::make_shared<const Triangles>(readTriangles(weights))) {
    int layer = 1;
    int channels = 16;
    const auto addBlock = [&](int outputs, int stride) {
        const int middle = outputs / 2;
        blocks_.push_back({{kernels, readNumbered(weights, layer, stride, channels, middle), stride},
                           {kernels, readNumbered(weights, layer + 1, 3, 1, middle), 1},
                           {kernels, readNumbered(weights, layer + 2, 1, middle, outputs)}});
        layer += 3;
        channels = outputs;
    };
    for (int stage = 0; stage < 7; ++stage) {
        if (stage > 0)
            addBlock(std::min(2 * channels, 128), 2);
        for (int block = 0; block < 4; ++block)
            addBlock(channels, 1);
    }
}

MeshNet::Output MeshNet::forward(const Tensor& face, Workspace& workspace) const {
    requireInput(face, format);
    const FeatureMap values =
        run({&closing_}, runBlocks(blocks_, run({&opening_}, face, workspace), workspace), workspace);
    Output output{{}, values.data[values.channels - 1]};
    std::copy_n(values.data, output.points.size(), output.points.begin());
    return output;
}

} // namespace mien
