#include "vision/faces/network_input.h"

#include <opencv2/imgproc.hpp>

namespace mien {

void normalise(const cv::Mat& pixels, const InputFormat& format, const Tensor& input) {
    cv::Mat ordered;
    if (format.isBgr)
        ordered = pixels;
    else
        cv::cvtColor(pixels, ordered, cv::COLOR_BGR2RGB);
    // A row of means lets the compiler vectorise across the three channels.
    std::vector<float> means(static_cast<std::size_t>(ordered.cols) * 3);
    for (std::size_t i = 0; i < means.size(); i += 3)
        std::copy(format.mean.begin(), format.mean.end(), &means[i]);
    const float scale = format.scale;
    for (int y = 0; y < ordered.rows; ++y)
        std::transform(means.begin(), means.end(), ordered.ptr(y), input.at(y, 0),
                       [scale](float mean, uchar value) { return (static_cast<float>(value) - mean) * scale; });
}

FeatureMap normalised(const cv::Mat& pixels, const InputFormat& format, Workspace& workspace) {
    FeatureMap input = workspace.allocate({pixels.rows, pixels.cols, 3});
    normalise(pixels, format, input);
    return input;
}

} // namespace mien
