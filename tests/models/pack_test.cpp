// The optional networks on seeded weights, so that they are tested where the trained ones are absent.
#include "models/nets/wide_face_net.h"
#include "models/nets/yunet.h"
#include "tests/models/reference.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <random>

using namespace mien;
using namespace mien::test;

namespace {

Filter seededFilter(std::mt19937& random, int size, int inputs, int outputs, float gain = 4) {
    Filter filter{size, size, inputs, outputs};
    const float spread = std::sqrt(gain / static_cast<float>(size * size * inputs));
    const auto draw = [&] { return std::uniform_real_distribution(-spread, spread)(random); };
    std::generate_n(std::back_inserter(filter.weights), size * size * inputs * outputs, draw);
    std::generate_n(std::back_inserter(filter.bias), outputs, draw);
    return filter;
}

std::vector<Filter> seededWideFaceNet() {
    std::mt19937 random(2);
    std::vector<Filter> filters;
    const auto add = [&](int size, int inputs, int outputs, bool isLinear = false) {
        Filter& filter = filters.emplace_back(seededFilter(random, size, inputs, outputs, isLinear ? 2 : 5));
        filter.activation = isLinear ? Activation::None : Activation::Prelu;
        if (!isLinear)
            std::generate_n(std::back_inserter(filter.slopes), outputs,
                            [&] { return std::uniform_real_distribution(-0.2F, 0.5F)(random); });
    };
    add(3, 3, 128);
    add(3, 1, 128);
    for (int block = 0; block < 15; ++block) {
        const int expanded = block < 5 ? 128 : block == 12 ? 512 : 256;
        add(1, block < 6 ? 128 : 256, expanded);
        add(3, 1, expanded);
        add(1, expanded, block < 5 ? 128 : 256, true);
    }
    add(1, 256, 512);
    add(1, 512, 64);
    add(1, 7 * 7 * 64, 512, true);
    return filters;
}

std::vector<float> plainWideFaceNet(const std::vector<Filter>& filters, const Map& picture) {
    using enum Padding;
    Map x = convolveDepthwise(convolve(picture, filters[0], 2, Symmetric), filters[1], 1, false);
    for (int block = 0; block < 15; ++block) {
        const bool halves = block == 0 || block == 5 || block == 12;
        const Filter* own = &filters[2 + 3 * block];
        const Map inner = convolveDepthwise(convolve(x, own[0], 1, Valid), own[1], halves ? 2 : 1, false, Symmetric);
        x = convolve(inner, own[2], 1, Valid, halves ? nullptr : &x);
    }
    Filter dense = filters[49];
    dense.height = dense.width = 7;
    dense.inputs = 64;
    return convolve(convolve(convolve(x, filters[47], 1, Valid), filters[48], 1, Valid), dense, 1, Valid).values;
}

std::vector<Filter> seededYuNet() {
    std::mt19937 random(1);
    std::vector<Filter> filters;
    const auto add = [&](int size, int inputs, int outputs) {
        filters.push_back(seededFilter(random, size, inputs, outputs));
    };
    add(3, 3, 16);
    for (int unit = 0; unit < 29; ++unit) {
        const int outputs = unit < 2 ? 16 : unit < 17 ? 64 : std::array{1, 4, 1, 10}[(unit - 17) / 3];
        add(1, unit < 3 ? 16 : 64, outputs);
        add(3, 1, outputs);
    }
    return filters;
}

/// As the pack has them.
Weights weightsOf(const std::vector<Filter>& filters, const Scratch& scratch) {
    nlohmann::json specs;
    std::string bytes;
    const auto add = [&](const std::string& name, const std::vector<int>& shape, const std::vector<float>& values) {
        specs.push_back({{"name", name}, {"shape", shape}});
        bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    };
    for (int number = 0; const Filter& f : filters) {
        const std::string name = "conv" + std::to_string(number++);
        add(name + "/kernel", {f.height, f.width, f.inputs, f.outputs}, f.weights);
        add(name + "/bias", {f.outputs}, f.bias);
        if (!f.slopes.empty())
            add(name + "/slopes", {f.outputs}, f.slopes);
    }
    scratch.write("seeded.bin", bytes);
    return Weights(scratch.write("seeded.json", R"([{"paths": ["seeded.bin"], "weights": )" + specs.dump() + "}]"));
}

/// For each stride, the maps of class, box, object and points.
std::vector<std::vector<Map>> plainYuNet(const std::vector<Filter>& filters, const Map& picture) {
    const auto unit = [&](const Map& input, int index) {
        const Filter depthwise = Filter(filters[2 + 2 * index]).with(index < 17 ? Activation::Relu : Activation::None);
        return convolveDepthwise(convolve(input, filters[1 + 2 * index], 1, Padding::Valid), depthwise, 1, false);
    };
    const auto halved = [](const Map& map) { return poolMaximum(map, 2, Padding::Valid); };
    Map x = halved(unit(convolve(picture, Filter(filters[0]).with(Activation::Relu), 2, Padding::Symmetric), 0));
    for (int index = 1; index <= 4; ++index)
        x = unit(x, index);
    std::vector<Map> maps;
    maps.reserve(3);
    for (int level = 0; level < 3; ++level)
        maps.push_back(x = unit(unit(halved(x), 5 + 2 * level), 6 + 2 * level));
    std::vector<std::vector<Map>> heads(3);
    for (int level = 2; level >= 0; --level) {
        if (level < 2)
            maps[level].forEach([&](int y, int column, int c) {
                maps[level].at(y, column, c) += maps[level + 1].at(y / 2, column / 2, c);
            });
        maps[level] = unit(maps[level], 13 - level);
        for (int kind = 0; kind < 4; ++kind)
            heads[level].push_back(unit(unit(maps[level], 14 + level), 17 + 3 * kind + level));
    }
    return heads;
}

} // namespace

class PackTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void yuNetGivesWhatItsPlainFormGivesOnEveryTarget() {
        Map picture({64, 96, 3});
        picture.forEach([&](int y, int x, int c) { picture.at(y, x, c) = static_cast<float>((x * y + 40 * c) % 256); });
        const auto expected = plainYuNet(seededYuNet(), picture);
        const Weights read = weightsOf(seededYuNet(), scratch_);
        Workspace workspace;
        for (const Kernels* kernels : supportedKernels(Precision::Float)) {
            const auto maps = YuNet(read, *kernels).forward(Tensor::packed(picture.values.data(), picture), workspace);
            for (int level = 0; level < 3; ++level) {
                for (int kind = 0;
                     const int first : {YuNet::faceLogit, YuNet::box, YuNet::objectLogit, YuNet::points}) {
                    const Map& head = expected[level][kind++];
                    double error = 0;
                    double size = 0;
                    head.forEach([&](int y, int x, int c) {
                        error += std::abs(maps[level].at(y, x)[first + c] - head.at(y, x, c));
                        size += std::abs(head.at(y, x, c));
                    });
                    MIEN_AT_MOST(error / size, 1e-4);
                }
            }
        }
    }

    void theWideMobileFaceNetGivesWhatItsPlainFormGivesOnEveryTarget() {
        Map picture(WideFaceNet::format.shape());
        picture.forEach(
            [&](int y, int x, int c) { picture.at(y, x, c) = static_cast<float>((x * y + 40 * c) % 256) / 128 - 1; });
        const std::vector<Filter> filters = seededWideFaceNet();
        std::vector<float> expected = plainWideFaceNet(filters, picture);
        scaleToUnitLength(expected);
        const Weights read = weightsOf(filters, scratch_);
        Workspace workspace;
        for (const Kernels* kernels : supportedKernels(Precision::Float)) {
            const FeatureMap embedding =
                WideFaceNet(read, *kernels).forward(Tensor::packed(picture.values.data(), picture), workspace);
            for (int i = 0; i < WideFaceNet::outputs; ++i)
                MIEN_AT_MOST(std::abs(embedding.data[i] - expected[i]), 1e-5);
        }
    }

    void anotherNetworkIsRefused() {
        std::vector<Filter> filters = seededYuNet();
        filters.pop_back();
        MIEN_CONTAINS(errorOf([&] { YuNet{weightsOf(filters, scratch_)}; }), "conv58/kernel\" is missing");
    }
};

QTEST_APPLESS_MAIN(PackTest)
#include "pack_test.moc"
