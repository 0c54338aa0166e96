#pragma once

#include "models/core/filter.h"
#include "models/core/layer.h"

#include <algorithm>
#include <cmath>

// Plain, slow versions of the core's operators, which share no code with it.
namespace mien::test {

struct Map : Shape {
    explicit Map(Shape shape) : Shape(shape), values(static_cast<std::size_t>(height) * width * channels) {}

    float& at(int y, int x, int c) { return values[(y * width + x) * channels + c]; }
    float at(int y, int x, int c) const { return values[(y * width + x) * channels + c]; }

    template <typename Visit>
    void forEach(Visit visit) const {
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x)
                for (int c = 0; c < channels; ++c)
                    visit(y, x, c);
    }

    std::vector<float> values;
};

/// Calls fold(value so far, ky, kx, y, x, output channel) for each input pixel in each output's window.
template <typename Fold>
Map slide(const Map& input, const Window& window, int outputs, double start, Fold fold) {
    const auto along = [&](int side, int size) {
        if (window.padding == Padding::Symmetric)
            return std::pair((side + size / 2 + size / 2 - size) / window.stride + 1, size / 2);
        const bool same = window.padding == Padding::Same;
        const int count = (same ? side - 1 : side - size) / window.stride + 1;
        return std::pair(count, same ? std::max((count - 1) * window.stride + size - side, 0) / 2 : 0);
    };
    const std::pair<int, int> down = along(input.height, window.height);
    const std::pair<int, int> across = along(input.width, window.width);
    Map output({down.first, across.first, outputs});
    output.forEach([&](int y, int x, int c) {
        double value = start;
        for (int ky = 0; ky < window.height; ++ky) {
            for (int kx = 0; kx < window.width; ++kx) {
                const int inY = y * window.stride + ky - down.second;
                const int inX = x * window.stride + kx - across.second;
                if (inY >= 0 && inY < input.height && inX >= 0 && inX < input.width)
                    value = fold(value, ky, kx, inY, inX, c);
            }
        }
        output.at(y, x, c) = static_cast<float>(value);
    });
    return output;
}

inline Map finish(Map sums, const Filter& filter, const Map* residual) {
    sums.forEach([&](int y, int x, int c) {
        float& value = sums.at(y, x, c);
        value += (filter.bias.empty() ? 0 : filter.bias[c]) + (residual ? residual->at(y, x, c) : 0);
        if (filter.activation == Activation::Silu)
            value /= 1 + std::exp(-value);
        else if (value < 0 && filter.activation != Activation::None)
            value *= filter.activation == Activation::Prelu ? filter.slopes[c] : 0;
        if (filter.activation == Activation::Relu6)
            value = std::min(value, 6.0F);
    });
    return sums;
}

inline Map convolve(const Map& input, const Filter& f, int stride, Padding padding, const Map* residual = nullptr) {
    const auto addTap = [&](double sum, int ky, int kx, int y, int x, int out) {
        for (int in = 0; in < f.inputs; ++in)
            sum += double{input.at(y, x, in)} * f.weights[((ky * f.width + kx) * f.inputs + in) * f.outputs + out];
        return sum;
    };
    return finish(slide(input, {f.height, f.width, stride, padding}, f.outputs, 0, addTap), f, residual);
}

inline Map convolveDepthwise(const Map& input, const Filter& f, int stride, bool rectify,
                             Padding padding = Padding::Same) {
    const auto addTap = [&](double sum, int ky, int kx, int y, int x, int c) {
        const double value = input.at(y, x, c);
        return sum + (rectify ? std::max(value, 0.0) : value) * f.weights[(ky * 3 + kx) * f.outputs + c];
    };
    return finish(slide(input, {3, 3, stride, padding}, f.outputs, 0, addTap), f, nullptr);
}

inline Map poolMaximum(const Map& input, int size, Padding padding, const Map* residual = nullptr, int stride = 2) {
    const auto larger = [&](double best, int, int, int y, int x, int c) {
        return std::max<double>(best, input.at(y, x, c));
    };
    return finish(slide(input, {size, size, stride, padding}, input.channels, -INFINITY, larger), {}, residual);
}

inline Map poolMean(const Map& input, int size, int stride = 2) {
    const auto add = [&](double sum, int, int, int y, int x, int c) {
        return sum + double{input.at(y, x, c)} / (size * size);
    };
    return slide(input, {size, size, stride, Padding::Valid}, input.channels, 0, add);
}

} // namespace mien::test
