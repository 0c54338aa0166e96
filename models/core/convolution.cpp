#include "models/core/convolution.h"

#include <algorithm>
#include <cstring>

namespace mien {
namespace {

/// For so few values, a call of memmove would cost more than the copy.
void copyPixel(const float* from, int channels, float* to) {
    constexpr int run = 4;
    if (channels % run != 0)
        std::copy_n(from, channels, to);
    else
        for (int first = 0; first < channels; first += run) {
            std::memcpy(to + first, from + first, run * sizeof(float));
            asm volatile(""); // or the compiler would make the loop that call again
        }
}

/// Copies the pixels from (top, left) on into `to`, tightly packed, with zeros for those outside `from`.
void copyPadded(const Tensor& from, int top, int left, const Tensor& to) {
    const int begin = std::clamp(-left, 0, to.width);
    const int end = std::clamp(from.width - left, begin, to.width);
    for (int y = 0; y < to.height; ++y) {
        if (top + y < 0 || top + y >= from.height) {
            std::fill(to.at(y, 0), to.at(y, to.width), 0.0F);
            continue;
        }
        std::fill(to.at(y, 0), to.at(y, begin), 0.0F);
        if (from.pixelStride == from.channels) {
            std::copy(from.at(top + y, left + begin), from.at(top + y, left + end), to.at(y, begin));
        } else {
            for (int x = begin; x < end; ++x)
                copyPixel(from.at(top + y, left + x), from.channels, to.at(y, x));
        }
        std::fill(to.at(y, end), to.at(y, to.width), 0.0F);
    }
}

} // namespace

Convolution::Convolution(const Kernels& kernels, const Filter& filter, int stride, Padding padding)
    : Layer(kernels, {filter.height, filter.width, stride, padding}, filter.inputs, filter.outputs),
      // The integer path gathers each window into one row. With three channels, that costs as much as it saves.
      weights_(kernels, 1, filter.height * filter.width * filter.inputs, filter.outputs,
               filter.inputs > 3 ? PackedMatrices::Form::Best : PackedMatrices::Form::Floats),
      epilogue_(kernels, filter) {
    weights_.set(0, filter.weights.data());
    const int size = filter.height;
    if (kernels.precision == Precision::Reduced && filter.inputs == 3 && filter.width == size &&
        ((size == 3 && stride <= 2) || (size == 7 && stride == 2))) {
        const std::ptrdiff_t outputs = filter.outputs;
        const int rowDepth = pictureRowDepth(size);
        std::vector<float> padded(outputs * size * rowDepth);
        for (int line = 0; line < size; ++line)
            std::copy_n(&filter.weights[outputs * line * 3 * size], outputs * 3 * size,
                        &padded[outputs * line * rowDepth]);
        pictureWeights_.emplace(kernels, 1, size * rowDepth, filter.outputs, PackedMatrices::Form::Picture)
            .set(0, padded.data());
    }
}

void Convolution::compute(const Maps& maps, Workspace& workspace) const {
    // A narrower row has too few pixels to pay for a pass over the weights.
    constexpr int narrowestInPlace = 12;
    const Window& w = window();
    const Tensor& out = maps.output;
    const int channels = maps.input.channels;
    const bool wholeVectors = maps.input.pixelStride % kernels().lanes == 0;

    if (pictureWeights_ && maps.input.pixelStride == 3 && out.width >= narrowestPicture && !maps.residual.data) {
        const FeatureMap scratch = workspace.allocate(
            {(out.height - 1) * w.stride + w.height, 1, (maps.input.width + w.width) * 3 / 2}, floatsPerCacheLine);
        kernels().convolvePicture(maps, w.height, *pictureWeights_->panels(), epilogue_.get(), scratch);
    } else if (w.height == 1 && w.width == 1 && (w.stride == 1 || out.width >= narrowestInPlace) &&
               (wholeVectors || !weights_.areIntegers())) {
        const Tensor& in = maps.input;
        multiply({{out.height, out.width, channels}, in.data, in.pixelStride * w.stride, in.rowStride * w.stride}, 1,
                 maps, workspace);
    } else if (out.width < narrowestInPlace || weights_.areIntegers()) {
        const FeatureMap patches =
            workspace.allocate({out.height, out.width, w.height * w.width * channels}, kernels().lanes);
        for (int y = 0; y < out.height; ++y) {
            for (int x = 0; x < out.width; ++x) {
                copyPadded(maps.input, y * w.stride - maps.padTop, x * w.stride - maps.padLeft,
                           Tensor::packed(patches.at(y, x), {w.height, w.width, channels}));
                std::fill(patches.at(y, x) + patches.channels, patches.at(y, x + 1), 0.0F);
            }
        }
        multiply(patches, 1, maps, workspace);
    } else {
        const Shape seen{(out.height - 1) * w.stride + w.height, (out.width - 1) * w.stride + w.width, channels};
        Tensor in = maps.input;
        FeatureMap copy;
        if (maps.padTop > 0 || maps.padLeft > 0 || seen.height > in.height || seen.width > in.width ||
            in.pixelStride != channels) {
            copy = workspace.allocate(seen);
            copyPadded(in, -maps.padTop, -maps.padLeft, copy);
            in = copy;
        }
        multiply(
            {{out.height, out.width, w.width * channels}, in.data, in.pixelStride * w.stride, in.rowStride * w.stride},
            w.height, maps, workspace);
    }
}

/// `input` has one pixel for each output pixel. Its channels are the first of the `segments` rows of that window.
void Convolution::multiply(const Tensor& input, int segments, const Maps& maps, Workspace& workspace) const {
    const Tensor& out = maps.output;
    const bool asOneRow = input.rowsAdjoin() && out.rowsAdjoin() && (!maps.residual.data || maps.residual.rowsAdjoin());
    const FeatureMap scratch = weights_.scratch(out.height * out.width, workspace);
    MatrixProduct product{.inputStride = input.pixelStride,
                          .rows = asOneRow ? out.height * out.width : out.width,
                          .depth = input.channels,
                          .segments = segments,
                          .segmentStride = input.rowStride / maps.stride,
                          .weights = *weights_.panels(),
                          .outputStride = out.pixelStride,
                          .residualStride = maps.residual.pixelStride,
                          .epilogue = epilogue_.get(),
                          .scratch = scratch};
    for (int y = 0; y < (asOneRow ? 1 : out.height); ++y) {
        product.input = input.at(y, 0);
        product.output = out.at(y, 0);
        product.residual = maps.residual.data ? maps.residual.at(y, 0) : nullptr;
        kernels().multiply(product);
    }
}

} // namespace mien
