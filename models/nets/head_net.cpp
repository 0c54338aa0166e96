#include "models/nets/head_net.h"

#include <algorithm>
#include <numeric>

// Maps are joined without a copy: each part is written to its own channels of one wide map. A part starts at a whole
// vector, so the filters that read or write several parts get zeros for the gaps.
namespace mien {
namespace {

constexpr int classFeatures = 32;
constexpr int boxChannels = 4 * HeadNet::bins;

/// Adds `from` to `to`. Both have whole vectors of channels.
void addTo(const Tensor& to, const Tensor& from) {
    constexpr int run = 4; // no target has fewer lanes, and the compiler makes it one instruction
    for (int pixel = 0; pixel < to.height * to.width; ++pixel) {
        float* __restrict sums = to.data + pixel * to.pixelStride;
        const float* __restrict values = from.data + pixel * from.pixelStride;
        for (int first = 0; first < to.channels; first += run)
            for (int i = 0; i < run; ++i)
                sums[first + i] += values[first + i];
    }
}

/// Fills `fine` with `coarse`, doubled by nearest neighbour.
void upsample(const Tensor& coarse, const Tensor& fine) {
    for (int y = 0; y < fine.height; ++y)
        for (int x = 0; x < fine.width; ++x)
            std::copy_n(coarse.at(y / 2, x / 2), coarse.channels, fine.at(y, x));
}

void copyMap(const Tensor& from, const Tensor& to) {
    for (int y = 0; y < to.height; ++y)
        for (int x = 0; x < to.width; ++x)
            std::copy_n(from.at(y, x), from.channels, to.at(y, x));
}

} // namespace

/// The pack names the layers as the published graph does.
class HeadNet::Reader {
public:
    Reader(const Weights& weights, const Kernels& kernels) : kernels(kernels), weights_(weights) {}

    Filter filter(const std::string& name, int size, int inputs, int outputs) const {
        return readKernel(weights_, name + "/kernel", name + "/bias", size, inputs, outputs).with(Activation::Silu);
    }

    Convolution halving(const std::string& name, int inputs, int outputs) const {
        return {kernels, filter(name, 3, inputs, outputs), 2, Padding::Symmetric};
    }

    WinogradConvolution spatial(const Filter& filter, int stride) const {
        return {kernels, filter, stride < 32 ? 4 : 3, Padding::Same};
    }

    /// A 1x1 layer that reads joined parts.
    Filter joining(const std::string& name, const std::vector<int>& parts, int outputs) const {
        return filter(name, 1, std::reduce(parts.begin(), parts.end()), outputs).withInputGaps(parts, kernels.lanes);
    }

    /// A 1x1 layer whose two halves are read apart.
    Convolution splitting(const Filter& whole) const {
        return {kernels, whole.withOutputGaps({whole.outputs / 2, whole.outputs / 2}, kernels.lanes)};
    }

    Branch branch(const std::string& name, int width, int stride) const {
        const int half = width / 2;
        Filter split = filter(name + ".0/cv1", 1, width, half);
        split.appendOutputs(filter(name + ".0/cv2", 1, width, half));
        std::vector<WinogradConvolution> pairs;
        for (const char* layer : {"0/cv1", "0/cv2", "1/cv1", "1/cv2", "2/cv1", "2/cv2"})
            pairs.push_back(spatial(filter(name + ".0/m/m." + layer, 3, half, half), stride));
        return {splitting(split),
                std::move(pairs),
                {kernels, joining(name + ".0/cv3", {half, half}, width)},
                spatial(filter(name + ".1", 3, width, width), stride)};
    }

    Block block(const std::string& name, const std::vector<int>& inputs, int outputs, int stride) const {
        const int half = outputs / 2;
        return {splitting(joining(name + "/cv1", inputs, outputs)),
                {branch(name + "/cv2/cv2", half, stride), branch(name + "/cv3/cv3", half, stride)},
                {kernels, joining(name + "/cv4", {half, half, half, half}, outputs)}};
    }

    Scorer scorer(int level, int inputs) const {
        const auto nameOf = [level](const char* branch, int layer) {
            const std::string own = branch + std::to_string(level);
            return "22/" + own + '/' + own + '.' + std::to_string(layer);
        };
        Filter opening = filter(nameOf("cv2.", 0), 3, inputs, boxChannels);
        opening.appendOutputs(filter(nameOf("cv3.", 0), 3, inputs, classFeatures));
        Scorer scorer{spatial(opening, strides.at(level)), {}};
        const auto add = [&](const Filter& inner, Filter last) {
            scorer.groups.emplace_back(spatial(inner, strides.at(level)),
                                       Convolution(kernels, std::move(last).with(Activation::None)));
        };
        const Filter inner = filter(nameOf("cv2.", 1), 3, bins, boxChannels);
        const Filter last = filter(nameOf("cv2.", 2), 1, bins, boxChannels);
        for (int first = 0; first < boxChannels; first += bins)
            add(inner.someOutputs(first, bins), last.someOutputs(first, bins));
        add(filter(nameOf("cv3.", 1), 3, classFeatures, classFeatures),
            filter(nameOf("cv3.", 2), 1, classFeatures, channels - boxChannels));
        return scorer;
    }

    const Kernels& kernels;

private:
    const Weights& weights_;
};

HeadNet::HeadNet(const Weights& weights, const Kernels& kernels) : HeadNet(Reader(weights, kernels)) {}

HeadNet::HeadNet(const Reader& read)
    : lanes_(read.kernels.lanes), smooth_(read.kernels, 2, 1),
      widen_(read.kernels, 5, Padding::Symmetric, 1), stem_{read.halving("0", 3, 8), read.halving("1", 8, 16),
                                                            read.splitting(read.filter("2/cv1", 1, 16, 16))},
      stemBranches_{read.spatial(read.filter("2/cv2", 3, 8, 8), 4), read.spatial(read.filter("2/cv3", 3, 8, 8), 4)},
      stemJoin_(read.kernels, read.joining("2/cv4", {8, 8, 8, 8}, 16)), halvings_{read.halving("3/cv1", 16, 32),
                                                                                  read.halving("5/cv1", 32, 48),
                                                                                  read.halving("7/cv1", 48, 64),
                                                                                  read.halving("16/cv1", 32, 24),
                                                                                  read.halving("19/cv1", 48, 32)},
      blocks_{read.block("4", {32}, 32, 8),       read.block("6", {48}, 48, 16),     read.block("8", {64}, 64, 32),
              read.block("12", {64, 48}, 48, 16), read.block("15", {48, 32}, 32, 8), read.block("18", {24, 48}, 48, 16),
              read.block("21", {32, 64}, 64, 32)},
      pyramidSplit_(read.kernels, read.filter("9/cv1", 1, 64, 32)),
      pyramidJoin_(read.kernels, read.filter("9/cv5", 1, 128, 64)), scorers_{read.scorer(0, 32), read.scorer(1, 48),
                                                                             read.scorer(2, 64)} {}

void HeadNet::runBranch(const Tensor& output, const Branch& branch, const Tensor& input, Workspace& workspace) const {
    const FeatureMap halves = run({&branch.split}, input, workspace);
    const Tensor worked = halves.someChannels(0, input.channels / 2);
    // The core adds a residual before the activation, and this network adds it after.
    for (std::size_t i = 0; i < branch.pairs.size(); i += 2)
        addTo(worked, run({&branch.pairs[i], &branch.pairs[i + 1]}, worked, workspace));
    runInto(output, {&branch.join, &branch.closing}, halves, workspace);
}

FeatureMap HeadNet::through(const Block& block, const Tensor& input, Workspace& workspace) const {
    const int room = block.split.outputShape(input).channels / 2;
    const FeatureMap joined = workspace.allocate({input.height, input.width, 4 * room});
    const int half = block.join.outputShape(joined).channels / 2;
    runInto(joined, {&block.split}, input, workspace);
    for (int part = 2; const Branch& branch : block.branches) {
        runBranch(joined.someChannels(part * room, half), branch, joined.someChannels((part - 1) * room, half),
                  workspace);
        ++part;
    }
    return run({&block.join}, joined, workspace);
}

FeatureMap HeadNet::score(const Scorer& scorer, const Tensor& features, Workspace& workspace) const {
    const FeatureMap opened = run({&scorer.opening}, features, workspace);
    FeatureMap cells = workspace.allocate({features.height, features.width, channels}, lanes_);
    for (int first = 0; const auto& [inner, last] : scorer.groups) {
        runInto(cells.someChannels(first, bins), {&inner, &last},
                opened.someChannels(first, first < boxChannels ? bins : classFeatures), workspace);
        first += bins;
    }
    return cells;
}

std::array<FeatureMap, 3> HeadNet::forward(const Tensor& picture, Workspace& workspace) const {
    require(picture.height % format.side == 0 && picture.width % format.side == 0,
            "the input's shape is no multiple of 32");
    const auto halved = [&](const Tensor& map, int halving) {
        return run({&smooth_, &halvings_.at(halving)}, map, workspace);
    };
    // Puts `own` after `first`, which is doubled in size if need be.
    const auto joined = [&](const Tensor& first, const Tensor& own) {
        const int start = roundUp(first.channels, lanes_);
        FeatureMap both = workspace.allocate({own.height, own.width, start + own.channels});
        (first.width < own.width ? upsample : copyMap)(first.someChannels(0, start), both);
        copyMap(own, both.someChannels(start, own.channels));
        return both;
    };

    const int room = roundUp(8, lanes_);
    FeatureMap x = workspace.allocate({picture.height / 4, picture.width / 4, 4 * room});
    runInto(x, {&stem_[0], &stem_[1], &stem_[2]}, picture, workspace);
    for (int part = 2; part < 4; ++part)
        runInto(x.someChannels(part * room, 8), {&stemBranches_.at(part - 2)}, x.someChannels((part - 1) * room, 8),
                workspace);
    x = run({&stemJoin_, &smooth_, &halvings_[0]}, x, workspace);

    std::array<FeatureMap, 3> maps;
    maps[0] = through(blocks_[0], x, workspace);
    maps[1] = through(blocks_[1], halved(maps[0], 1), workspace);
    maps[2] = through(blocks_[2], halved(maps[1], 2), workspace);
    x = workspace.allocate({maps[2].height, maps[2].width, 128});
    runInto(x, {&pyramidSplit_}, maps[2], workspace);
    for (int first = 32; first < x.channels; first += 32)
        runInto(x.someChannels(first, 32), {&widen_}, x.someChannels(first - 32, 32), workspace);
    maps[2] = run({&pyramidJoin_}, x, workspace);

    maps[1] = through(blocks_[3], joined(maps[2], maps[1]), workspace);
    maps[0] = through(blocks_[4], joined(maps[1], maps[0]), workspace);
    maps[1] = through(blocks_[5], joined(halved(maps[0], 3), maps[1]), workspace);
    maps[2] = through(blocks_[6], joined(halved(maps[1], 4), maps[2]), workspace);
    for (std::size_t level = 0; level < maps.size(); ++level)
        maps[level] = score(scorers_[level], maps[level], workspace);
    return maps;
}

} // namespace mien
