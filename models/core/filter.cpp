#include "models/core/filter.h"

#include <algorithm>

namespace mien {
namespace {

/// `values` holds the parts again and again, with `run` values for each channel. Each part is padded with zeros.
std::vector<float> withGaps(const std::vector<float>& values, const std::vector<int>& parts, int lanes,
                            std::ptrdiff_t run) {
    std::vector<float> spread;
    for (auto from = values.begin(); from < values.end();) {
        for (const int part : parts) {
            require(values.end() - from >= part * run, "the parts don't make up the filter's channels");
            spread.insert(spread.end(), from, from + part * run);
            spread.resize(spread.size() + (roundUp(part, lanes) - part) * run);
            from += part * run;
        }
    }
    return spread;
}

} // namespace

void Filter::foldAffine(std::span<const float> scale, std::span<const float> shift) {
    for (std::size_t row = 0; row < weights.size(); row += outputs)
        for (int o = 0; o < outputs; ++o)
            weights[row + o] *= scale[o];
    bias.resize(outputs);
    for (int o = 0; o < outputs; ++o)
        bias[o] = bias[o] * scale[o] + shift[o];
}

void Filter::transpose() {
    const std::ptrdiff_t tapSize = std::ptrdiff_t{inputs} * outputs;
    std::vector<float> swapped(weights.size());
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            std::copy_n(weights.data() + (y * width + x) * tapSize, tapSize,
                        swapped.data() + (x * height + y) * tapSize);
    weights = std::move(swapped);
    std::swap(height, width);
}

Filter Filter::followedBy(const Filter& next) const {
    require(next.inputs == outputs && activation == Activation::None, "the filters can't be folded into one");
    const auto transform = [&](const float* from, float* to) {
        for (int middle = 0; middle < outputs; ++middle)
            for (int out = 0; out < next.outputs; ++out)
                to[out] += from[middle] * next.weights[middle * next.outputs + out];
    };
    const std::size_t rows = weights.size() / outputs;
    Filter both{height,    width,           inputs,     next.outputs, std::vector<float>(rows * next.outputs),
                next.bias, next.activation, next.slopes};
    for (std::size_t row = 0; row < rows; ++row)
        transform(&weights[row * outputs], &both.weights[row * next.outputs]);
    transform(bias.data(), both.bias.data());
    return both;
}

void Filter::appendOutputs(const Filter& other) {
    require(height == other.height && width == other.width && inputs == other.inputs, "the filters' inputs differ");
    std::vector<float> joined;
    for (std::ptrdiff_t row = 0; row < std::ptrdiff_t{height} * width * inputs; ++row) {
        std::copy_n(weights.data() + row * outputs, outputs, std::back_inserter(joined));
        std::copy_n(other.weights.data() + row * other.outputs, other.outputs, std::back_inserter(joined));
    }
    weights = std::move(joined);
    bias.insert(bias.end(), other.bias.begin(), other.bias.end());
    outputs += other.outputs;
}

Filter Filter::someOutputs(int first, int count) const {
    Filter part{height, width, inputs, count, {}, {&bias.at(first), &bias.at(first + count - 1) + 1}, activation};
    for (std::size_t row = 0; row < weights.size(); row += outputs)
        std::copy_n(&weights[row + first], count, std::back_inserter(part.weights));
    return part;
}

Filter Filter::withInputGaps(const std::vector<int>& parts, int lanes) const {
    Filter wider = *this;
    wider.weights = withGaps(weights, parts, lanes, outputs);
    wider.inputs = static_cast<int>(wider.weights.size()) / (height * width * outputs);
    return wider;
}

Filter Filter::withOutputGaps(const std::vector<int>& parts, int lanes) const {
    Filter wider = *this;
    wider.weights = withGaps(weights, parts, lanes, 1);
    wider.bias = withGaps(bias, parts, lanes, 1);
    wider.outputs = static_cast<int>(wider.bias.size());
    return wider;
}

PackedEpilogue::PackedEpilogue(const Kernels& kernels, const Filter& filter) {
    require(std::ssize(filter.weights) == std::ptrdiff_t{filter.height} * filter.width * filter.inputs * filter.outputs,
            "the weights don't fill the filter");
    const auto fitsOutputs = [&](const std::vector<float>& values, bool mayBeEmpty) {
        return std::ssize(values) == filter.outputs || (mayBeEmpty && values.empty());
    };
    require(fitsOutputs(filter.bias, true) && fitsOutputs(filter.slopes, filter.activation != Activation::Prelu),
            "a bias or slope is not one for each output");
    const std::size_t padded = roundUp(filter.outputs, kernels.lanes);
    values_ = AlignedFloats::zeros(2 * padded);
    std::copy(filter.bias.begin(), filter.bias.end(), values_.data());
    std::copy(filter.slopes.begin(), filter.slopes.end(), values_.data() + padded);
    epilogue_ = {values_.data(), filter.activation, values_.data() + padded};
}

} // namespace mien
