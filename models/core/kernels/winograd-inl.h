// Only kernels.cpp includes this, once for each instruction set, so it has no include guard.

#include "models/core/kernels/quantised-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

// The one-dimensional transforms, for the interpolation points 0, 1, -1, 2, -2 (as many as the tile needs) and
// infinity. The matching weight transforms are in winograd_convolution.cpp.

HWY_INLINE void toPoints(const Vector (&d)[4], Vector (&p)[4]) {
    p[0] = d[0] - d[2];
    p[1] = d[1] + d[2];
    p[2] = d[2] - d[1];
    p[3] = d[3] - d[1];
}

HWY_INLINE void toPoints(const Vector (&d)[5], Vector (&p)[5]) {
    const Vector two = splat(2);
    const Vector upper = d[3] - d[2];
    p[3] = d[3] - d[1];
    p[0] = hn::MulAdd(two, d[0] - d[2], p[3]);
    p[1] = hn::NegMulAdd(two, d[1], upper);
    p[2] = hn::MulAdd(two, d[1] - d[2], upper);
    p[4] = hn::NegMulAdd(two, p[3], d[4] - d[2]);
}

HWY_INLINE void toPoints(const Vector (&d)[6], Vector (&p)[6]) {
    const Vector two = splat(2);
    const Vector four = splat(4);
    const Vector evenAtOne = hn::NegMulAdd(four, d[2], d[4]);
    const Vector oddAtOne = hn::NegMulAdd(four, d[1], d[3]);
    const Vector evenAtTwo = d[4] - d[2];
    const Vector oddAtTwo = d[3] - d[1];
    p[0] = hn::MulAdd(four, d[0] - d[2], evenAtTwo);
    p[1] = evenAtOne + oddAtOne;
    p[2] = evenAtOne - oddAtOne;
    p[3] = hn::MulAdd(two, oddAtTwo, evenAtTwo);
    p[4] = hn::NegMulAdd(two, oddAtTwo, evenAtTwo);
    p[5] = hn::NegMulAdd(four, oddAtTwo, d[5] - d[3]);
}

HWY_INLINE void fromPoints(const Vector (&p)[4], Vector (&y)[2]) {
    y[0] = p[0] + p[1] + p[2];
    y[1] = p[1] - p[2] + p[3];
}

HWY_INLINE void fromPoints(const Vector (&p)[5], Vector (&y)[3]) {
    const Vector even = p[1] + p[2];
    y[0] = p[0] + p[3] + even;
    y[1] = hn::MulAdd(splat(2), p[3], p[1] - p[2]);
    y[2] = hn::MulAdd(splat(4), p[3], even + p[4]);
}

HWY_INLINE void fromPoints(const Vector (&p)[6], Vector (&y)[4]) {
    const Vector evenAtOne = p[1] + p[2];
    const Vector oddAtOne = p[1] - p[2];
    const Vector evenAtTwo = p[3] + p[4];
    const Vector oddAtTwo = p[3] - p[4];
    y[0] = p[0] + evenAtOne + evenAtTwo;
    y[1] = hn::MulAdd(splat(2), oddAtTwo, oddAtOne);
    y[2] = hn::MulAdd(splat(4), evenAtTwo, evenAtOne);
    y[3] = hn::MulAdd(splat(8), oddAtTwo, oddAtOne + p[5]);
}

/// Transforms the Side x Side input pixels at (top, left) into one row of `points`.
template <int Side, bool Inside>
void transformInput(const Tensor& input, int top, int left, float* points, std::ptrdiff_t pointStride) {
    for (std::ptrdiff_t channel = 0; channel < input.channels; channel += lanes) {
        Vector rows[Side][Side];
        const float* row = input.at(top, left) + channel;
        MIEN_UNROLL
        for (int y = 0; y < Side; ++y) {
            Vector pixels[Side];
            const float* from = row;
            advance(row, input.rowStride);
            MIEN_UNROLL
            for (int x = 0; x < Side; ++x, advance(from, input.pixelStride)) {
                const bool present = Inside || (static_cast<unsigned>(top + y) < static_cast<unsigned>(input.height) &&
                                                static_cast<unsigned>(left + x) < static_cast<unsigned>(input.width));
                pixels[x] = present ? load(from) : zero();
            }
            toPoints(pixels, rows[y]);
        }
        float* to = points + channel;
        MIEN_UNROLL
        for (int x = 0; x < Side; ++x) {
            Vector column[Side];
            Vector result[Side];
            MIEN_UNROLL
            for (int y = 0; y < Side; ++y)
                column[y] = rows[y][x];
            toPoints(column, result);
            MIEN_UNROLL
            for (int y = 0; y < Side; ++y, advance(to, pointStride))
                store(result[y], to);
        }
    }
}

/// Transforms one row of `points` into the pixels of `output`, which is a whole tile or what the map's edge leaves.
template <int Tile, bool Whole>
void transformOutput(const float* points, std::ptrdiff_t pointStride, const Tensor& output, const Tensor& residual,
                     const Epilogue& epilogue) {
    constexpr int side = Tile + 2;
    for (std::ptrdiff_t channel = 0; channel < output.channels; channel += lanes) {
        Vector columns[side][Tile];
        const float* from = points + channel;
        MIEN_UNROLL
        for (int x = 0; x < side; ++x) {
            Vector column[side];
            MIEN_UNROLL
            for (int y = 0; y < side; ++y, advance(from, pointStride))
                column[y] = load(from);
            fromPoints(column, columns[x]);
        }
        const Vector bias = load(epilogue.bias + channel);
        MIEN_UNROLL
        for (int y = 0; y < Tile; ++y) {
            if (!Whole && y >= output.height)
                break;
            Vector row[side];
            Vector block[1][Tile];
            Vector(&pixels)[Tile] = block[0];
            MIEN_UNROLL
            for (int x = 0; x < side; ++x)
                row[x] = columns[x][y];
            row[1] = row[1] + bias; // the point 1 reaches every pixel with weight 1
            fromPoints(row, pixels);
            if (residual.data)
                addBlock(block, residual.at(y, 0) + channel, residual.pixelStride, Whole ? Tile : output.width);
            activate(block, epilogue, channel);
            storeBlock(block, output.at(y, 0) + channel, output.pixelStride, Whole ? Tile : output.width);
        }
    }
}

template <int Tile>
void winogradTiles(const Maps& maps, const WinogradPlan& plan) {
    constexpr int side = Tile + 2;
    const int tilesAcross = divideRoundingUp(maps.output.width, Tile);
    const int tiles = tilesAcross * divideRoundingUp(maps.output.height, Tile);
    const Tensor& in = plan.inputPoints;
    const Tensor& out = plan.outputPoints;

    for (int first = 0; first < tiles;) {
        const int count = evenPart(tiles - first, plan.batch);
        for (int i = 0; i < count; ++i) {
            const int top = (first + i) / tilesAcross * Tile - maps.padTop;
            const int left = (first + i) % tilesAcross * Tile - maps.padLeft;
            const bool inside =
                top >= 0 && left >= 0 && top + side <= maps.input.height && left + side <= maps.input.width;
            const auto transform = inside ? transformInput<side, true> : transformInput<side, false>;
            transform(maps.input, top, left, in.at(i, 0), in.pixelStride);
        }

        MatrixProduct product{.inputStride = in.rowStride,
                              .rows = count,
                              .depth = in.channels,
                              .outputStride = out.rowStride,
                              .scratch = plan.scratch};
        for (int point = 0; point < side * side; ++point) {
            product.input = in.at(0, point);
            product.weights = plan.weights[point];
            product.output = out.at(0, point);
            multiply(product);
        }

        for (int i = 0; i < count; ++i) {
            const int top = (first + i) / tilesAcross * Tile;
            const int left = (first + i) % tilesAcross * Tile;
            const int height = HWY_MIN(Tile, maps.output.height - top);
            const int width = HWY_MIN(Tile, maps.output.width - left);
            const Tensor residual = maps.residual.data ? maps.residual.crop(top, left, height, width) : Tensor();
            const auto transform =
                height == Tile && width == Tile ? transformOutput<Tile, true> : transformOutput<Tile, false>;
            transform(out.at(i, 0), out.pixelStride, maps.output.crop(top, left, height, width), residual,
                      plan.epilogue);
        }
        first += count;
    }
}

inline void winograd(const Maps& maps, const WinogradPlan& plan) {
    if (plan.tile == 2)
        winogradTiles<2>(maps, plan);
    else if (plan.tile == 3)
        winogradTiles<3>(maps, plan);
    else
        winogradTiles<4>(maps, plan);
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
