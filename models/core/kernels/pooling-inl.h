// Only kernels.cpp includes this, once for each instruction set, so it has no include guard.

#include "models/core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

template <int Size>
void maxPoolOfSize(const Maps maps) {
    // Padding repeats the nearest pixel, which can't change a maximum.
    const auto nearest = [](int index, int size) { return HWY_MIN(HWY_MAX(index, 0), size - 1); };
    for (int y = 0; y < maps.output.height; ++y) {
        const float* rows[Size];
        MIEN_UNROLL
        for (int i = 0; i < Size; ++i)
            rows[i] = maps.input.at(nearest(y * maps.stride - maps.padTop + i, maps.input.height), 0);
        for (int x = 0; x < maps.output.width; ++x) {
            std::ptrdiff_t columns[Size];
            MIEN_UNROLL
            for (int i = 0; i < Size; ++i)
                columns[i] = nearest(x * maps.stride - maps.padLeft + i, maps.input.width) * maps.input.pixelStride;
            for (std::ptrdiff_t channel = 0; channel < maps.input.channels; channel += lanes) {
                Vector best = load(rows[0] + columns[0] + channel);
                MIEN_UNROLL
                for (int i = 1; i < Size * Size; ++i)
                    best = hn::Max(best, load(rows[i / Size] + columns[i % Size] + channel));
                if (maps.residual.data)
                    best = best + load(maps.residual.at(y, x) + channel);
                store(best, maps.output.at(y, x) + channel);
            }
        }
    }
}

inline void maxPool(const Maps& maps, int size) {
    (size == 2 ? maxPoolOfSize<2> : size == 3 ? maxPoolOfSize<3> : maxPoolOfSize<5>)(maps);
}

inline void averagePool(const Maps& maps, int height, int width) {
    const Vector share = splat(1.0F / static_cast<float>(height * width));
    for (int y = 0; y < maps.output.height; ++y) {
        for (int x = 0; x < maps.output.width; ++x) {
            const Tensor window = maps.input.crop(y * maps.stride, x * maps.stride, height, width);
            for (std::ptrdiff_t channel = 0; channel < window.channels; channel += lanes) {
                Vector sum = zero();
                for (int row = 0; row < height; ++row)
                    for (int column = 0; column < width; ++column)
                        sum = sum + load(window.at(row, column) + channel);
                store(sum * share, maps.output.at(y, x) + channel);
            }
        }
    }
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
