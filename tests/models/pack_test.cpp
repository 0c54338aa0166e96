// The optional networks on seeded weights, so that they are tested where the trained ones are absent.
#include "models/nets/head_net.h"
#include "models/nets/wide_face_net.h"
#include "models/nets/yunet.h"
#include "tests/models/seeded.h"
#include "tests/support/testing.h"

using namespace mien;
using namespace mien::test;

namespace {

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

Map channelsOf(const Map& map, int first, int count) {
    Map part({map.height, map.width, count});
    part.forEach([&](int y, int x, int c) { part.at(y, x, c) = map.at(y, x, first + c); });
    return part;
}

/// A smaller map is enlarged to the last one's size.
Map joined(const std::vector<Map>& maps) {
    int channels = 0;
    for (const Map& map : maps)
        channels += map.channels;
    Map all({maps.back().height, maps.back().width, channels});
    for (int first = 0; const Map& map : maps) {
        const int step = all.width / map.width;
        Map({all.height, all.width, map.channels}).forEach([&](int y, int x, int c) {
            all.at(y, x, first + c) = map.at(y / step, x / step, c);
        });
        first += map.channels;
    }
    return all;
}

/// The head detector as its paper describes it. Each filter is drawn when it is first used.
class PlainHeadNet {
public:
    std::vector<Map> forward(const Map& picture) {
        const Map stem = layer("2/cv1", layer("1", layer("0", picture, 3, 8, 2), 3, 16, 2), 1, 16);
        const Map third = layer("2/cv2", channelsOf(stem, 8, 8), 3, 8);
        const Map x = layer("2/cv4", joined({stem, third, layer("2/cv3", third, 3, 8)}), 1, 16);
        const Map fine = block("4", halved("3", x, 32), 32);
        const Map middle = block("6", halved("5", fine, 48), 48);
        std::vector<Map> pyramid{layer("9/cv1", block("8", halved("7", middle, 64), 64), 1, 32)};
        while (pyramid.size() < 4)
            pyramid.push_back(poolMaximum(pyramid.back(), 5, Padding::Symmetric, nullptr, 1));
        const Map coarse = layer("9/cv5", joined(pyramid), 1, 64);
        const Map between = block("12", joined({coarse, middle}), 48);
        const Map small = block("15", joined({between, fine}), 32);
        const Map medium = block("18", joined({halved("16", small, 24), between}), 48);
        const Map large = block("21", joined({halved("19", medium, 32), coarse}), 64);
        return {cells("0", small), cells("1", medium), cells("2", large)};
    }

    NamedFilters filters;

private:
    Map layer(const std::string& name, const Map& input, int size, int outputs, int stride = 1, int groups = 1,
              Activation activation = Activation::Silu) {
        const int inputs = input.channels / groups;
        const Filter& filter = filters[name] = seededFilter(random_, size, inputs, outputs, 6).with(activation);
        std::vector<Map> parts;
        parts.reserve(groups);
        for (int group = 0; group < groups; ++group)
            parts.push_back(
                channelsOf(convolve(channelsOf(input, group * inputs, inputs), filter, stride, Padding::Symmetric),
                           group * outputs / groups, outputs / groups));
        return joined(parts);
    }

    Map halved(const std::string& name, const Map& input, int outputs) {
        return layer(name + "/cv1", poolMean(input, 2, 1), 3, outputs, 2);
    }

    Map branch(const std::string& name, const Map& input) {
        const int half = input.channels / 2;
        Map x = layer(name + ".0/cv1", input, 1, half);
        for (const std::string pair : {".0/m/m.0", ".0/m/m.1", ".0/m/m.2"}) {
            const Map more = layer(name + pair + "/cv2", layer(name + pair + "/cv1", x, 3, half), 3, half);
            std::ranges::transform(x.values, more.values, x.values.begin(), std::plus());
        }
        x = layer(name + ".0/cv3", joined({x, layer(name + ".0/cv2", input, 1, half)}), 1, input.channels);
        return layer(name + ".1", x, 3, input.channels);
    }

    Map block(const std::string& name, const Map& input, int outputs) {
        const Map halves = layer(name + "/cv1", input, 1, outputs);
        const Map third = branch(name + "/cv2/cv2", channelsOf(halves, outputs / 2, outputs / 2));
        return layer(name + "/cv4", joined({halves, third, branch(name + "/cv3/cv3", third)}), 1, outputs);
    }

    Map cells(const std::string& level, const Map& input) {
        const auto three = [&](const std::string& own, int width, int groups, int outputs) {
            const std::string name = "22/" + own + '/' + own;
            const Map inner = layer(name + ".1", layer(name + ".0", input, 3, width), 3, width, 1, groups);
            return layer(name + ".2", inner, 1, outputs, 1, groups, Activation::None);
        };
        return joined({three("cv2." + level, 64, 4, 64), three("cv3." + level, 32, 1, 15)});
    }

    std::mt19937 random_{3};
};

} // namespace

class PackTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void yuNetGivesWhatItsPlainFormGivesOnEveryTarget() {
        Map picture({64, 96, 3});
        picture.forEach([&](int y, int x, int c) { picture.at(y, x, c) = static_cast<float>((x * y + 40 * c) % 256); });
        const auto expected = plainYuNet(seededYuNet(), picture);
        const Weights read = weightsOf(numbered(seededYuNet()), scratch_);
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
        const Weights read = weightsOf(numbered(filters), scratch_);
        Workspace workspace;
        for (const Kernels* kernels : supportedKernels(Precision::Float)) {
            const FeatureMap embedding =
                WideFaceNet(read, *kernels).forward(Tensor::packed(picture.values.data(), picture), workspace);
            for (int i = 0; i < WideFaceNet::outputs; ++i)
                MIEN_AT_MOST(std::abs(embedding.data[i] - expected[i]), 1e-5);
        }
    }

    void theHeadDetectorGivesWhatItsPlainFormGivesOnEveryTarget() {
        Map picture({96, 160, 3});
        picture.forEach(
            [&](int y, int x, int c) { picture.at(y, x, c) = static_cast<float>((x * y + 40 * c) % 256) / 255; });
        PlainHeadNet plain;
        const std::vector<Map> expected = plain.forward(picture);
        const Weights read = weightsOf(plain.filters, scratch_);
        Workspace workspace;
        for (const Kernels* kernels : supportedKernels(Precision::Float)) {
            const auto maps =
                HeadNet(read, *kernels).forward(Tensor::packed(picture.values.data(), picture), workspace);
            for (int level = 0; level < 3; ++level) {
                double error = 0;
                double size = 0;
                expected[level].forEach([&](int y, int x, int c) {
                    error += std::abs(maps[level].at(y, x)[c] - expected[level].at(y, x, c));
                    size += std::abs(expected[level].at(y, x, c));
                });
                MIEN_AT_MOST(error / size, 1e-4);
            }
        }
    }

    void anotherNetworkIsRefused() {
        std::vector<Filter> filters = seededYuNet();
        filters.pop_back();
        MIEN_CONTAINS(errorOf([&] { YuNet{weightsOf(numbered(filters), scratch_)}; }), "conv58/kernel\" is missing");
    }
};

QTEST_APPLESS_MAIN(PackTest)
#include "pack_test.moc"
