#pragma once

#include "models/core/precision.h"
#include "models/core/tensor.h"

#include <cstdint>
#include <vector>

namespace mien {

enum class Activation { None, Relu, Relu6, Prelu, Silu };

/// What is applied to each sum before it is stored: the bias, then any residual, then the activation.
/// The arrays are padded to whole vectors.
struct Epilogue {
    const float* bias = nullptr;
    Activation activation = Activation::None;
    const float* slopes = nullptr;
};

/// Each input row and each weight column is scaled to this Euclidean length before it is rounded to integers.
/// No element can then overflow 16 bits, and by Cauchy-Schwarz no sum of products can overflow 32.
constexpr float quantisedLength = 32700;

constexpr int mostQuantisedRows = 72; ///< per batch; a multiple of the block heights 6 and 8

/// The values in one row of a window on three channels, plus one with zero weight to make the count even.
constexpr int pictureRowDepth(int size) {
    return 3 * size + 1;
}
constexpr int narrowestPicture = 12;

/// Adding this to a float leaves the nearest integer in the float's low bits.
constexpr float integerRounder = 0x1.8p23F;

/// A depth x outputs matrix, in panels a few vectors wide. Each 32-bit word is a float or, if there are `scales`, the
/// 16-bit integers of two rows. In each full group of 2 * lanes rows, row r pairs with row r + lanes, which saves a
/// shuffle of the input. In the remaining rows, and for `convolvePicture`, adjacent rows pair up.
struct Panels {
    const float* words = nullptr;
    const float* scales = nullptr; ///< one for each output
    int vectors = 0;               ///< the number of outputs, in vectors
    bool useVnni = false;          ///< see `Kernels::hasVnni`
};

/// The rows of words that hold `depth` rows of integers.
constexpr int pairsIn(int depth, int lanes) {
    const int apart = divideRoundingUp(depth, lanes) / 2 * lanes;
    return apart + divideRoundingUp(depth > 2 * apart ? depth - 2 * apart : 0, 2);
}

/// output[row] = input[row] x weights. An input row is `segments` runs of `depth` floats, so that a convolution's
/// window can be read in place. Strides count floats.
///
/// With integer weights a row is one run, followed by zeros up to a whole vector.
struct MatrixProduct {
    const float* input = nullptr;
    std::ptrdiff_t inputStride = 0;
    int rows = 0;
    int depth = 0;
    int segments = 1;
    std::ptrdiff_t segmentStride = 0;
    Panels weights = {};
    float* output = nullptr;
    std::ptrdiff_t outputStride = 0;
    const float* residual = nullptr; ///< may be the output itself
    std::ptrdiff_t residualStride = 0;
    Epilogue epilogue = {};
    Tensor scratch = {};              ///< for integer weights: see `PackedMatrices::scratch`
    const float* rowScales = nullptr; ///< set by the kernel, after it has quantised the input
};

/// The maps of a windowed operation. Output pixel (y, x) sees the input from
/// (y * stride - padTop, x * stride - padLeft) on; what lies outside the input is padding.
struct Maps {
    Tensor input;
    Tensor output;
    Tensor residual; ///< shaped like the output, or without data
    int stride = 1;
    int padTop = 0;
    int padLeft = 0;
    /// The input may be a ring buffer: the rows from `wrapRow` on then lie `wrapBack` floats earlier.
    int wrapRow = 0;
    std::ptrdiff_t wrapBack = 0;

    const float* inputAt(int y, int x) const { return input.at(y, x) - (y < wrapRow ? 0 : wrapBack); }
};

/// A 3x3 convolution at stride 1 by Winograd's F(tile x tile, 3 x 3).
struct WinogradPlan {
    int tile = 0;                    ///< 2, 3 or 4
    const Panels* weights = nullptr; ///< one matrix for each of the (tile + 2)^2 points
    Epilogue epilogue;
    int batch = 0;       ///< tiles transformed at a time
    Tensor inputPoints;  ///< scratch: batch x points x input channels
    Tensor outputPoints; ///< scratch: batch x points x output channels
    Tensor scratch;      ///< for the matrix products
};

/// The kernels of one instruction set. A layer must run on the table that its weights were packed for.
struct Kernels {
    const char* name;
    Precision precision;
    bool hasVnni; ///< multiplies and adds integers in one instruction
    int lanes;
    int panelVectors; ///< the widest block of output vectors that a product holds in registers

    void (*multiply)(const MatrixProduct&);
    /// Integer convolution of three packed channels: 3x3 at stride 1 or 2, or 7x7 at stride 2. The output is at least
    /// `narrowestPicture` wide. `scratch` must hold the padded input at two bytes a value, plus one value per row.
    void (*convolvePicture)(const Maps&, int size, const Panels&, const Epilogue&, const Tensor& scratch);
    void (*winograd)(const Maps&, const WinogradPlan&);
    /// 3x3 at stride 1 or 2. `weights` has 9 vectors per vector of channels. `rectifyInput` applies ReLU to the input.
    void (*depthwise)(const Maps&, const float* weights, const Epilogue&, bool rectifyInput);
    /// A 2x2, 3x3 or 5x5 window, plus any residual.
    void (*maxPool)(const Maps&, int size);
    /// Each output pixel is the mean of an unpadded window.
    void (*averagePool)(const Maps&, int height, int width);
    /// The dot product of `vector` with each of `count` rows of `size` bytes. The sums must fit 32 bits.
    void (*byteProducts)(const std::int8_t* rows, int count, int size, const std::int16_t* vector, float* products);
};

/// The best kernels that this CPU runs.
const Kernels& bestKernels(Precision precision = Precision::Reduced);

/// Every table that this CPU runs, best first. For tests and benchmarks: it is not thread-safe.
std::vector<const Kernels*> supportedKernels(Precision precision);

/// Splits `total` into the fewest near-equal parts of at most `limit`, and returns the size of the first part.
constexpr int evenPart(int total, int limit) {
    return divideRoundingUp(total, divideRoundingUp(total, limit));
}

} // namespace mien
