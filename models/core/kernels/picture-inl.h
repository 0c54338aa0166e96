// Only kernels.cpp includes this, once for each instruction set, so it has no include guard.

#include "models/core/kernels/quantised-inl.h"

#include <algorithm>
#include <cmath>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

// A network's first layer. Its windows are too short to pay for a scale each, so the whole strip shares one scale, and
// the windows are read in place.

/// The strip as integers, with its padding.
struct QuantisedPicture {
    std::int16_t* values;
    std::ptrdiff_t rowStride;
    float scale;
};

inline float largestIn(const Tensor& picture) {
    const std::ptrdiff_t count = std::ptrdiff_t{picture.width} * 3;
    Vector largest = splat(1e-30F); // keeps a picture of zeros finite
    for (int y = 0; y < picture.height; ++y) {
        const float* const row = picture.at(y, 0);
        for (std::ptrdiff_t next = 0; next < count; next += 2 * lanes) {
            const float* const from = row + HWY_MIN(next, count - 2 * lanes);
            largest = larger(largest, larger(hn::Abs(load(from)), hn::Abs(load(from + lanes))));
        }
    }
    return hn::GetLane(hn::MaxOfLanes(Floats(), largest));
}

inline QuantisedPicture quantisePicture(const Maps& maps, int size, const Tensor& scratch) {
    static_assert(3 * narrowestPicture >= 2 * lanes);
    const hn::Repartition<std::int16_t, Floats> shorts;
    const Tensor input = maps.input;
    const float factor = quantisedLength / (std::sqrt(static_cast<float>(3 * size * size)) * largestIn(input));
    const auto rounded = [&](const float* from) HWY_ATTR {
        return hn::BitCast(shorts, hn::MulAdd(load(from), splat(factor), splat(integerRounder)));
    };
    const QuantisedPicture picture{reinterpret_cast<std::int16_t*>(scratch.data), 2 * scratch.rowStride, 1 / factor};
    const std::ptrdiff_t count = std::ptrdiff_t{input.width} * 3;
    std::memset(scratch.data, 0, scratch.height * scratch.rowStride * sizeof(float));
    for (int y = 0; y < input.height; ++y) {
        const float* from = input.at(y, 0);
        std::int16_t* to = picture.values + (y + maps.padTop) * picture.rowStride + std::ptrdiff_t{maps.padLeft} * 3;
        for (std::ptrdiff_t next = 0; next < count; next += 2 * lanes) {
            const std::ptrdiff_t i = HWY_MIN(next, count - 2 * lanes);
            hn::StoreU(hn::ConcatEven(shorts, rounded(from + i + lanes), rounded(from + i)), shorts, to + i);
        }
    }
    return picture;
}

template <typename Products, int Size, int Stride, int Vectors>
HWY_NOINLINE void convolvePanel(const QuantisedPicture picture, const Tensor output, const float* weights,
                                const float* scales, const Epilogue epilogue, std::ptrdiff_t channel) {
    constexpr std::ptrdiff_t pixels = HWY_MIN(narrowestPicture, registers * 3 / 4 / Vectors);
    constexpr int rowDepth = pictureRowDepth(Size);
    for (int y = 0; y < output.height; ++y) {
        for (int next = 0; next < output.width; next += pixels) {
            const int x = HWY_MIN(next, output.width - pixels); // the last block overlaps the one before
            typename Products::Sum sums[Vectors][pixels];
            MIEN_UNROLL
            for (int v = 0; v < Vectors; ++v) {
                MIEN_UNROLL
                for (int p = 0; p < pixels; ++p)
                    sums[v][p] = Products::start(zero());
            }
            const float* words = weights;
            const std::int16_t* row = picture.values + (y * picture.rowStride + std::ptrdiff_t{x} * 3) * Stride;
            MIEN_DONT_UNROLL
            for (int line = 0; line < Size; ++line, row += picture.rowStride) {
                MIEN_UNROLL
                for (int pair = 0; pair < rowDepth; pair += 2, words += Vectors * lanes) {
                    // Neighbouring windows share words, which GCC would keep on the stack rather than load again.
                    asm volatile("" : "+r"(row));
                    Vector weight[Vectors];
                    MIEN_UNROLL
                    for (int v = 0; v < Vectors; ++v)
                        weight[v] = load(words + v * lanes);
                    MIEN_UNROLL
                    for (int p = 0; p < pixels; ++p) {
                        float word = 0;
                        std::memcpy(&word, row + pair + std::ptrdiff_t{p} * 3 * Stride, sizeof word);
                        Products::add(sums, p, splat(word), weight);
                    }
                }
            }
            Vector results[Vectors][pixels];
            MIEN_UNROLL
            for (int v = 0; v < Vectors; ++v) {
                const Vector scale = load(scales + channel + v * lanes) * splat(picture.scale);
                const Vector bias = load(epilogue.bias + channel + v * lanes);
                MIEN_UNROLL
                for (int p = 0; p < pixels; ++p)
                    results[v][p] = hn::MulAdd(hn::ConvertTo(Floats(), sums[v][p]), scale, bias);
            }
            activate(results, epilogue, channel);
            storeBlock(results, output.at(y, x) + channel, output.pixelStride);
        }
    }
}

template <typename Products, int... Index>
void convolvePanels(const Maps& maps, int size, const Panels& weights, const Epilogue& epilogue, const Tensor& scratch,
                    std::integer_sequence<int, Index...> /*widths*/) {
    static constexpr std::array byWindow{std::array{convolvePanel<Products, 3, 1, Index + 1>...},
                                         std::array{convolvePanel<Products, 3, 2, Index + 1>...},
                                         std::array{convolvePanel<Products, 7, 2, Index + 1>...}};
    const QuantisedPicture picture = quantisePicture(maps, size, scratch);
    for (std::ptrdiff_t done = 0; done < weights.vectors;) {
        const int vectors = evenPart(weights.vectors - done, panelVectors);
        byWindow[size == 7 ? 2 : maps.stride - 1][vectors - 1](
            picture, maps.output, weights.words + done * lanes * size * pictureRowDepth(size) / 2, weights.scales,
            epilogue, done * lanes);
        done += vectors;
    }
}

inline void convolvePicture(const Maps& maps, int size, const Panels& weights, const Epilogue& epilogue,
                            const Tensor& scratch) {
    constexpr auto widths = std::make_integer_sequence<int, panelVectors>();
    if (weights.useVnni)
        convolvePanels<FusedProducts>(maps, size, weights, epilogue, scratch, widths);
    else
        convolvePanels<IntegerProducts>(maps, size, weights, epilogue, scratch, widths);
}

#else

constexpr std::nullptr_t convolvePicture = nullptr;

#endif

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
