#pragma once

#include "models/nets/common.h"

#include <opencv2/core.hpp>

namespace mien {

/// Writes BGR pixels as a network's normalised input.
void normalise(const cv::Mat& pixels, const InputFormat& format, const Tensor& input);

FeatureMap normalised(const cv::Mat& pixels, const InputFormat& format, Workspace& workspace);

/// Runs a network on BGR pixels of a size that it takes.
template <typename Network>
auto forward(const Network& network, const cv::Mat& pixels, Workspace& workspace) {
    return network.forward(normalised(pixels, Network::format, workspace), workspace);
}

/// The channels of a 1x1 map.
inline std::vector<float> outputsOf(const Tensor& pixel) {
    return {pixel.data, pixel.data + pixel.channels};
}

} // namespace mien
