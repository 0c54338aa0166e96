#include "models/nets/bottleneck.h"

#include "models/core/pooling.h"

namespace mien {

FeatureMap runBlocks(std::span<const Bottleneck> blocks, const Tensor& input, Workspace& workspace) {
    FeatureMap x;
    for (const Bottleneck& block : blocks) {
        const Tensor in = x.data ? Tensor(x) : input;
        FeatureMap halved;
        if (block.reduce.window().stride == 2) {
            const MaxPool halve(block.reduce.kernels(), 2, Padding::Valid);
            halved = workspace.allocate(block.restore.outputShape(block.reduce.outputShape(in)), halve.kernels().lanes);
            halved.fillWithZeros();
            runInto(halved.someChannels(0, in.channels), {&halve}, in, workspace);
        }
        x = run({&block.reduce, &block.depthwise, &block.restore}, in, workspace, halved.data ? Tensor(halved) : in);
    }
    return x;
}

} // namespace mien
