// YuNet on seeded weights, so that it is tested where the trained ones are absent.
#include "models/nets/yunet.h"
#include "tests/models/reference.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <random>

using namespace mien;
using namespace mien::test;

namespace {

std::vector<Filter> seededYuNet() {
    std::mt19937 random(1);
    std::vector<Filter> filters;
    const auto add = [&](int size, int inputs, int outputs) {
        Filter& filter = filters.emplace_back(Filter{size, size, inputs, outputs});
        const float spread = std::sqrt(4 / static_cast<float>(size * size * inputs));
        const auto draw = [&] { return std::uniform_real_distribution(-spread, spread)(random); };
        std::generate_n(std::back_inserter(filter.weights), size * size * inputs * outputs, draw);
        std::generate_n(std::back_inserter(filter.bias), outputs, draw);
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
    }
    scratch.write("yunet.bin", bytes);
    return Weights(scratch.write("yunet.json", R"([{"paths": ["yunet.bin"], "weights": )" + specs.dump() + "}]"));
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

class YuNetTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void seededWeightsGiveWhatThePlainNetworkGivesOnEveryTarget() {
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

    void anotherNetworkIsRefused() {
        std::vector<Filter> filters = seededYuNet();
        filters.pop_back();
        MIEN_CONTAINS(errorOf([&] { YuNet{weightsOf(filters, scratch_)}; }), "conv58/kernel\" is missing");
    }
};

QTEST_APPLESS_MAIN(YuNetTest)
#include "yunet_test.moc"
