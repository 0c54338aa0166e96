#pragma once

#include <cstddef>
#include <stdexcept>

namespace mien {

constexpr int floatsPerCacheLine = 16;

struct Shape {
    int height = 0;
    int width = 0;
    int channels = 0;

    bool operator==(const Shape&) const = default;
};

/// A view of floats in height x width x channels order. It owns nothing.
///
/// Maps that layers write keep each pixel in whole vectors: `pixelStride` is `channels` rounded up to the lane
/// count, and the spare lanes hold zeros. Only `Convolution` also reads tightly packed pixels, such as a picture.
struct Tensor : Shape {
    float* data = nullptr;
    std::ptrdiff_t pixelStride = 0;
    std::ptrdiff_t rowStride = 0;

    static Tensor packed(float* data, Shape shape) { return strided(data, shape, shape.channels); }
    static Tensor strided(float* data, Shape shape, std::ptrdiff_t pixelStride) {
        return {shape, data, pixelStride, pixelStride * shape.width};
    }

    float* at(int y, int x) const { return data + y * rowStride + x * pixelStride; }

    Tensor crop(int top, int left, int rowCount, int columnCount) const {
        return {{rowCount, columnCount, channels}, at(top, left), pixelStride, rowStride};
    }
    Tensor rows(int first, int count) const { return crop(first, 0, count, width); }

    /// For a layer to read or write, `first` must be a multiple of the lane count.
    Tensor someChannels(int first, int count) const {
        return {{height, width, count}, data + first, pixelStride, rowStride};
    }

    bool rowsAdjoin() const { return height == 1 || rowStride == pixelStride * width; }
};

/// Checks a precondition whose violation would otherwise give wrong results silently.
inline void require(bool holds, const char* fault) {
    if (!holds)
        throw std::invalid_argument(fault);
}

constexpr int divideRoundingUp(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr int roundUp(int value, int multiple) {
    return divideRoundingUp(value, multiple) * multiple;
}

} // namespace mien
