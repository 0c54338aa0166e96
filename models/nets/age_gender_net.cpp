#include "models/nets/age_gender_net.h"

namespace mien {
namespace {

Separable separable(const Weights& weights, const Kernels& kernels, const std::string& name, int inputs, int outputs,
                    bool rectifyInput, Activation activation) {
    return {{kernels, readDepthwise(weights, name + "/depthwise_filter", inputs), 1, rectifyInput},
            {kernels,
             readKernel(weights, name + "/pointwise_filter", name + "/bias", 1, inputs, outputs).with(activation)}};
}

std::array<Separable, 3> middleBlock(const Weights& weights, const Kernels& kernels, const std::string& name) {
    return {separable(weights, kernels, name + "/separable_conv0", 128, 128, true, Activation::Relu),
            separable(weights, kernels, name + "/separable_conv1", 128, 128, false, Activation::Relu),
            separable(weights, kernels, name + "/separable_conv2", 128, 128, false, Activation::None)};
}

Filter plain(const Weights& weights, const std::string& name, int size, int inputs, int outputs) {
    return readKernel(weights, name + "/filters", name + "/bias", size, inputs, outputs);
}

Filter heads(const Weights& weights) {
    Filter filter = readMatrix(weights, "fc/age/weights", "fc/age/bias", 512, 1);
    filter.appendOutputs(readMatrix(weights, "fc/gender/weights", "fc/gender/bias", 512, 2));
    return filter;
}

} // namespace

AgeGenderNet::Reduction::Reduction(const Weights& weights, const Kernels& kernels, const std::string& name, int inputs)
    : first(separable(weights, kernels, name + "/separable_conv0", inputs, 2 * inputs, true, Activation::Relu)),
      second(separable(weights, kernels, name + "/separable_conv1", 2 * inputs, 2 * inputs, false, Activation::None)),
      pool(kernels, 3, Padding::Same),
      shortcut(kernels, plain(weights, name + "/expansion_conv", 1, inputs, 2 * inputs), 2, Padding::Same) {}

FeatureMap AgeGenderNet::Reduction::forward(const Tensor& input, Workspace& workspace) const {
    FeatureMap sum = run({&shortcut}, input, workspace);
    runInto(sum, {&first.depthwise, &first.pointwise, &second.depthwise, &second.pointwise, &pool}, input, workspace,
            sum);
    return sum;
}

AgeGenderNet::AgeGenderNet(const Weights& weights, const Kernels& kernels)
    : entry_(kernels, plain(weights, "entry_flow/conv_in", 3, 3, 32).with(Activation::Relu), 2, Padding::Same),
      reductions_{{{weights, kernels, "entry_flow/reduction_block_0", 32},
                   {weights, kernels, "entry_flow/reduction_block_1", 64},
                   {weights, kernels, "exit_flow/reduction_block", 128}}},
      middles_{middleBlock(weights, kernels, "middle_flow/main_block_0"),
               middleBlock(weights, kernels, "middle_flow/main_block_1")},
      exit_(separable(weights, kernels, "exit_flow/separable_conv", 256, 512, false, Activation::Relu)),
      mean_(kernels, 7), heads_(kernels, heads(weights)) {}

AgeGenderNet::Output AgeGenderNet::forward(const Tensor& face, Workspace& workspace) const {
    requireInput(face, format);
    FeatureMap x = run({&entry_}, face, workspace);
    x = reductions_[0].forward(x, workspace);
    x = reductions_[1].forward(x, workspace);
    for (const auto& [first, second, third] : middles_) {
        FeatureMap y = run({&first.depthwise, &first.pointwise}, x, workspace);
        y = run({&second.depthwise, &second.pointwise}, y, workspace);
        x = run({&third.depthwise, &third.pointwise}, y, workspace, x);
    }
    x = reductions_[2].forward(x, workspace);
    x = run({&exit_.depthwise, &exit_.pointwise, &mean_, &heads_}, x, workspace);
    return {x.data[0], {x.data[1], x.data[2]}};
}

} // namespace mien
