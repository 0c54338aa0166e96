#include "models/core/layer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory_resource>

namespace mien {
namespace {

int outputSize(int input, int size, const Window& window) {
    if (window.padding == Padding::Same)
        return divideRoundingUp(input, window.stride);
    const int padded = input + (window.padding == Padding::Symmetric ? size / 2 * 2 : 0);
    require(padded >= size, "the input is smaller than the layer's window");
    return (padded - size) / window.stride + 1;
}

int paddingBefore(int input, int size, const Window& window) {
    if (window.padding == Padding::Symmetric)
        return size / 2;
    return std::max((outputSize(input, size, window) - 1) * window.stride + size - input, 0) / 2;
}

/// One layer of a running chain, with the rows of its output that the next layer may still read.
struct Stage {
    const Layer* layer = nullptr;
    Shape shape;
    int padTop = 0;
    int padLeft = 0;
    int rowMultiple = 1;
    FeatureMap storage;
    Tensor buffer;
    bool isRing = false; ///< otherwise the rows still needed are moved to the buffer's start
    int firstRow = 0;    ///< the row that the buffer starts with
    int endRow = 0;      ///< rows computed so far

    int placeOf(int row) const { return isRing ? row % buffer.height : row - firstRow; }

    void dropRowsBefore(int row) {
        if (isRing)
            return;
        row = std::min(row, endRow);
        if (row > firstRow && row < endRow)
            std::memmove(buffer.data, buffer.at(row - firstRow, 0), (endRow - row) * buffer.rowStride * sizeof(float));
        firstRow = std::max(firstRow, row);
    }
};

class StripRunner {
public:
    StripRunner(Chain chain, const Tensor& input, const Tensor& residual, Workspace& workspace)
        : stages_(chain.size() + 1, &memory_), residual_(residual), workspace_(workspace) {
        stages_[0].shape = stages_[0].buffer = input;
        stages_[0].endRow = input.height;
        for (const Layer* layer : chain) {
            const Shape in = stages_[last_].shape;
            const Window& window = layer->window();
            Stage& stage = stages_[++last_];
            stage.layer = layer;
            stage.shape = layer->outputShape(in);
            stage.padTop = paddingBefore(in.height, window.height, window);
            stage.padLeft = paddingBefore(in.width, window.width, window);
            stage.rowMultiple = layer->rowMultiple(stage.shape.width);
        }
    }

    void run(const Tensor& output) {
        const Shape shape = stages_[last_].shape;
        require(output.height == shape.height && output.width == shape.width && output.channels >= shape.channels,
                "the output doesn't have the chain's shape");
        require(!residual_.data || stages_[last_].layer->takesResidual(), "the last layer takes no residual");
        require(!residual_.data || Shape(residual_) == shape, "the residual doesn't have the output's shape");
        stages_[last_].buffer = output;
        const int strip = stripRows();
        int rows = strip;
        for (int index = last_ - 1; index > 0; --index) {
            Stage& stage = stages_[index];
            const Window& reader = stages_[index + 1].layer->window();
            rows = (rows - 1) * reader.stride + std::max(reader.height, reader.stride) + stage.rowMultiple - 1;
            rows = std::min(rows, stage.shape.height);
            stage.storage =
                workspace_.allocate({rows, stage.shape.width, stage.shape.channels}, stage.layer->kernels().lanes);
            stage.buffer = stage.storage;
            stage.isRing = stage.rowMultiple == 1 && stages_[index + 1].layer->readsRingBuffers();
        }
        for (int row = 0; row < output.height; row += strip)
            produce(last_, row + strip);
    }

private:
    /// As many rows as fit the L1 cache, but with enough pixels to pay for a pass over the weights.
    int stripRows() const {
        constexpr int cacheFloats = 6 << 10;
        constexpr int fewestPixels = 200;
        const Stage& last = stages_[last_];
        if (last_ == 1)
            return last.shape.height;
        int floatsPerRow = 1;
        for (int index = last_ - 1, rows = 1; index > 0; --index) {
            rows *= stages_[index + 1].layer->window().stride;
            floatsPerRow = std::max(floatsPerRow, rows * stages_[index].shape.width * stages_[index].shape.channels);
        }
        const int rows = std::max(cacheFloats / floatsPerRow, divideRoundingUp(fewestPixels, last.shape.width));
        return roundUp(evenPart(last.shape.height, rows), last.rowMultiple);
    }

    /// Computes a stage's rows up to `end`, after first computing the rows that it needs from earlier stages.
    void produce(int index, int end) {
        Stage& stage = stages_[index];
        end = std::min(roundUp(end, stage.rowMultiple), stage.shape.height);
        if (end <= stage.endRow)
            return;

        if (index > 1) {
            const auto [first, needed] = rowsRead(index, end);
            stages_[index - 1].dropRowsBefore(first);
            produce(index - 1, needed);
        }
        if (const int wrap = stage.endRow + stage.buffer.height - stage.placeOf(stage.endRow); wrap < end)
            compute(index, wrap);
        compute(index, end);
    }

    /// The half-open range of input rows that a stage reads to compute its rows up to `end`.
    std::pair<int, int> rowsRead(int index, int end) const {
        const Stage& stage = stages_[index];
        const Window& window = stage.layer->window();
        return {std::max(stage.endRow * window.stride - stage.padTop, 0),
                std::min((end - 1) * window.stride - stage.padTop + window.height, stages_[index - 1].shape.height)};
    }

    void compute(int index, int end) {
        Stage& stage = stages_[index];
        const Stage& source = stages_[index - 1];
        const int stride = stage.layer->window().stride;
        const auto [first, needed] = rowsRead(index, end);
        const int count = end - stage.endRow;
        const Maps maps{.input = source.buffer.rows(source.placeOf(first), needed - first),
                        .output = stage.buffer.rows(stage.placeOf(stage.endRow), count),
                        .residual = index == last_ && residual_.data ? residual_.rows(stage.endRow, count) : Tensor(),
                        .stride = stride,
                        .padTop = first - (stage.endRow * stride - stage.padTop),
                        .padLeft = stage.padLeft,
                        .wrapRow = source.buffer.height - source.placeOf(first),
                        .wrapBack = source.buffer.height * source.buffer.rowStride};
        stage.layer->compute(maps, workspace_);
        stage.endRow = end;
    }

    std::array<std::byte, 16 * sizeof(Stage)> inline_; // only a longer chain calls the allocator
    std::pmr::monotonic_buffer_resource memory_{inline_.data(), inline_.size()};
    std::pmr::vector<Stage> stages_; // the first is the input
    int last_ = 0;
    Tensor residual_;
    Workspace& workspace_;
};

} // namespace

Layer::Layer(const Kernels& kernels, Window window, int inputs, int outputs)
    : kernels_(&kernels), window_(window), inputs_(inputs), outputs_(outputs) {
    require(window.height > 0 && window.width > 0 && window.stride > 0, "the window or the stride is empty");
}

Shape Layer::outputShape(Shape input) const {
    require(inputs_ == 0 || input.channels == inputs_, "the input doesn't have the layer's channels");
    return {outputSize(input.height, window_.height, window_), outputSize(input.width, window_.width, window_),
            outputs_ > 0 ? outputs_ : input.channels};
}

void runInto(const Tensor& output, Chain chain, const Tensor& input, Workspace& workspace, const Tensor& residual) {
    StripRunner(chain, input, residual, workspace).run(output);
}

FeatureMap run(Chain chain, const Tensor& input, Workspace& workspace, const Tensor& residual) {
    Shape shape = input;
    for (const Layer* layer : chain)
        shape = layer->outputShape(shape);
    FeatureMap output = workspace.allocate(shape, chain.front()->kernels().lanes);
    runInto(output, chain, input, workspace, residual);
    return output;
}

} // namespace mien
