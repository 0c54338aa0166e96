#include "models/nets/bottleneck.h"

#include "models/core/pooling.h"

namespace mien {

FeatureMap runBlocks(std::span<const Bottleneck> blocks, const Tensor& input, Workspace& workspace) {
    FeatureMap x;
    for (const Bottleneck& block : blocks) {
        const Tensor in = x.data ? Tensor(x) : input;
        const auto runOnto = [&](const Tensor& sums) {
            runInto(sums, {&block.reduce, &block.depthwise, &block.restore}, in, workspace, sums);
        };
        // In place wherever the map is this function's own, which keeps it in the cache. The chain has read each row
        // by the time it writes it.
        if (block.reduce.window().stride == 2) {
            const MaxPool halve(block.reduce.kernels(), 2, Padding::Valid);
            FeatureMap halved =
                workspace.allocate(block.restore.outputShape(block.reduce.outputShape(in)), halve.kernels().lanes);
            halved.fillWithZeros();
            runInto(halved.someChannels(0, in.channels), {&halve}, in, workspace);
            runOnto(halved);
            x = std::move(halved);
        } else if (x.data) {
            runOnto(x);
        } else {
            x = run({&block.reduce, &block.depthwise, &block.restore}, in, workspace, in);
        }
    }
    return x;
}

} // namespace mien
