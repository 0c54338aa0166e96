// Included once for each instruction set.
#if defined(MIEN_DEPTHWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIEN_DEPTHWISE_INL_H
#undef MIEN_DEPTHWISE_INL_H
#else
#define MIEN_DEPTHWISE_INL_H
#endif

#include "models/core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

/// Slides a 3x3 window along `Rows` output rows of one vector of channels. Each input pixel is loaded once, and
/// added to the sums of all the outputs that see it.
template <int Stride, int Rows, bool Rectify>
class DepthwiseSweep {
public:
    static constexpr int inputRows = (Rows - 1) * Stride + 3;

    HWY_INLINE DepthwiseSweep(const Maps& maps, int y, std::ptrdiff_t channel, const float* weights)
        : width_(maps.input.width), pixelStride_(maps.input.pixelStride) {
        const int top = y * Stride - maps.padTop;
        const std::ptrdiff_t tapStride = roundUp(maps.input.channels, lanes);
        MIEN_UNROLL
        for (int tap = 0; tap < 9; ++tap)
            weights_[tap / 3][tap % 3] = load(weights + tap * tapStride + channel);
        // A row of padding is stood in for by a real row, which meets weights of zero.
        MIEN_UNROLL
        for (int r = 0; r < inputRows; ++r) {
            const int nearest = HWY_MIN(HWY_MAX(top + r, 0), maps.input.height - 1);
            rows_[r] = maps.input.at(nearest, 0) + channel;
            if constexpr (Rows == 1)
                if (nearest != top + r)
                    weights_[r][0] = weights_[r][1] = weights_[r][2] = zero();
        }
    }

    HWY_INLINE void run(const Tensor output, int padLeft, const Epilogue epilogue, std::ptrdiff_t channel) {
        bias_ = load(epilogue.bias + channel);
        x_ = -padLeft;
        loadColumn<false>();
        start(current_);
        if constexpr (Stride == 1) {
            loadColumn<false>();
            add(current_, 1);
            start(next_);
        }
        const std::ptrdiff_t inside = HWY_MIN(output.width, (width_ - x_) / Stride);
        int out = 0;
        for (; out < inside; ++out)
            step<true>(output, out, epilogue, channel);
        for (; out < output.width; ++out)
            step<false>(output, out, epilogue, channel);
    }

private:
    template <bool Inside>
    HWY_INLINE void step(const Tensor& output, int out, const Epilogue& epilogue, std::ptrdiff_t channel) {
        if constexpr (Stride == 2) {
            loadColumn<Inside>();
            add(current_, 1);
        }
        loadColumn<Inside>();
        add(current_, 2);
        activate(current_, epilogue, channel);
        MIEN_UNROLL
        for (int r = 0; r < Rows; ++r)
            store(current_[r], output.at(r, out) + channel);
        if constexpr (Stride == 1) {
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r)
                current_[r] = next_[r];
            add(current_, 1);
            start(next_);
        } else {
            start(current_);
        }
    }

    template <bool Inside>
    HWY_INLINE void loadColumn() {
        const bool present = Inside || (x_ >= 0 && x_ < width_);
        MIEN_UNROLL
        for (int r = 0; r < inputRows; ++r) {
            column_[r] = present ? load(rows_[r] + x_ * pixelStride_) : zero();
            if constexpr (Rectify)
                column_[r] = hn::Max(column_[r], zero());
        }
        ++x_;
    }

    HWY_INLINE void add(Vector (&sums)[Rows], int kernelColumn) const {
        MIEN_UNROLL
        for (int r = 0; r < Rows; ++r) {
            MIEN_UNROLL
            for (int ky = 0; ky < 3; ++ky)
                sums[r] = hn::MulAdd(column_[r * Stride + ky], weights_[ky][kernelColumn], sums[r]);
        }
    }

    HWY_INLINE void start(Vector (&sums)[Rows]) const {
        MIEN_UNROLL
        for (int r = 0; r < Rows; ++r)
            sums[r] = bias_;
        add(sums, 0);
    }

    Vector weights_[3][3];
    Vector column_[inputRows];
    Vector bias_;
    Vector current_[Rows];
    Vector next_[Rows];
    const float* rows_[inputRows];
    std::ptrdiff_t x_ = 0;
    std::ptrdiff_t width_;
    std::ptrdiff_t pixelStride_;
};

template <int Stride, int Rows, bool Rectify>
HWY_NOINLINE void depthwiseRows(const Maps& maps, int y, const float* weights, const Epilogue& epilogue) {
    // Unrolled, so that each activation gets a loop without branches.
    MIEN_UNROLL
    for (int kind = 0; kind <= static_cast<int>(Activation::Prelu); ++kind) {
        const Epilogue known{epilogue.bias, static_cast<Activation>(kind), epilogue.slopes};
        if (known.activation != epilogue.activation)
            continue;
        for (std::ptrdiff_t channel = 0; channel < maps.input.channels; channel += lanes)
            DepthwiseSweep<Stride, Rows, Rectify>(maps, y, channel, weights)
                .run(maps.output.rows(y, Rows), maps.padLeft, known, channel);
    }
}

template <int Stride, bool Rectify>
void depthwiseMap(const Maps& maps, const float* weights, const Epilogue& epilogue) {
    for (int y = 0; y < maps.output.height;) {
        const int top = y * Stride - maps.padTop;
        const bool pairFits = y + 2 <= maps.output.height && top >= 0 && top + Stride + 3 <= maps.input.height;
        if (registers == 32 && pairFits) {
            depthwiseRows<Stride, 2, Rectify>(maps, y, weights, epilogue);
            y += 2;
        } else {
            depthwiseRows<Stride, 1, Rectify>(maps, y, weights, epilogue);
            y += 1;
        }
    }
}

inline void depthwise(const Maps& maps, const float* weights, const Epilogue& epilogue, bool rectifyInput) {
    const auto kernel = maps.stride == 1 ? (rectifyInput ? depthwiseMap<1, true> : depthwiseMap<1, false>)
                                         : (rectifyInput ? depthwiseMap<2, true> : depthwiseMap<2, false>);
    // Each row is read once for every vector of channels and every output row that sees it. In a narrow band, all
    // but the first of those find it in the L1 cache.
    constexpr int bandFloats = 2048;
    constexpr int narrowestBand = 14;
    const int widest = HWY_MAX(narrowestBand, bandFloats / static_cast<int>(maps.input.pixelStride));
    for (int x = 0; x < maps.output.width;) {
        const int width = evenPart(maps.output.width - x, widest);
        Maps band = maps;
        band.output = maps.output.crop(0, x, maps.output.height, width);
        band.padLeft -= x * maps.stride;
        kernel(band, weights, epilogue);
        x += width;
    }
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
