#include "models/core/convolution.h"
#include "models/core/depthwise_convolution.h"
#include "models/core/pooling.h"
#include "models/core/winograd_convolution.h"
#include "tests/models/reference.h"
#include "tests/support/testing.h"

#include <numeric>
#include <optional>
#include <random>

using namespace mien;
using namespace mien::test;

namespace {

constexpr int casesPerTarget = 120;

/// One seeded case: draws shapes and values, runs a chain, and measures it against the reference.
class Case {
public:
    Case(const Kernels& kernels, int seed) : kernels_(kernels), random_(seed) {}

    int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
    bool coin() { return between(0, 1) == 1; }
    Padding padding() { return static_cast<Padding>(between(0, 2)); }

    Map map(Shape shape) {
        Map result(shape);
        result.values = values(result.values.size(), 3);
        return result;
    }

    std::optional<Map> residualFor(const Layer& layer, Shape input) {
        return coin() ? std::optional(map(layer.outputShape(input))) : std::nullopt;
    }

    Filter filter(int height, int width, int inputs, int outputs) {
        const int depth = height * width * inputs;
        return {height,
                width,
                inputs,
                outputs,
                values(static_cast<std::size_t>(depth) * outputs, 4 / std::sqrt(static_cast<float>(depth))),
                values(coin() ? outputs : 0, 1),
                static_cast<Activation>(between(0, 4)),
                values(outputs, 2)};
    }

    /// The largest error over the largest value. Infinite if the chain writes outside its output, leaves part of it
    /// unwritten, or reads outside its input: all those places hold NaN.
    double error(Chain chain, const Map& input, const Map& expected, const std::optional<Map>& residual = {},
                 bool packedInput = false) {
        const Framed in(input, packedInput ? 1 : kernels_.lanes, coin());
        const bool inPlace = residual && coin();
        const Framed sum(residual.value_or(expected), kernels_.lanes, coin());
        const Framed blank(expected, kernels_.lanes, coin(), false);
        const Framed& out = inPlace ? sum : blank;
        runInto(out.tensor, chain, in.tensor, workspace(), residual ? sum.tensor : Tensor());

        double worst = 0;
        double largest = 1;
        Map padded({expected.height, expected.width, static_cast<int>(out.tensor.pixelStride)});
        padded.forEach([&](int y, int x, int c) {
            const double wanted = c < expected.channels ? expected.at(y, x, c) : 0;
            const double difference = std::abs(out.tensor.at(y, x)[c] - wanted);
            worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
            largest = std::max(largest, std::abs(wanted));
        });
        const auto written =
            std::count_if(out.memory.begin(), out.memory.end(), [](float v) { return !std::isnan(v); });
        return written == std::ssize(padded.values) ? worst / largest : INFINITY;
    }

private:
    /// A copy of a map in the middle of NaNs, with or without a gap between its rows.
    struct Framed {
        Framed(const Map& map, int lanes, bool gaps, bool copyValues = true) {
            const Shape outer{map.height + 2, map.width + (gaps ? 2 : 0), map.channels};
            const int pixelStride = roundUp(map.channels, lanes);
            memory.assign(static_cast<std::size_t>(outer.height) * outer.width * pixelStride, NAN);
            tensor = Tensor::strided(memory.data(), outer, pixelStride).crop(1, gaps ? 1 : 0, map.height, map.width);
            if (copyValues)
                Map({map.height, map.width, pixelStride}).forEach([&](int y, int x, int c) {
                    tensor.at(y, x)[c] = c < map.channels ? map.at(y, x, c) : 0;
                });
        }
        std::vector<float> memory;
        Tensor tensor;
    };

    static Workspace& workspace() {
        static Workspace shared;
        return shared;
    }

    std::vector<float> values(std::size_t count, float spread) {
        std::vector<float> result(count);
        for (float& value : result)
            value = std::uniform_real_distribution(-spread, spread)(random_);
        return result;
    }

    const Kernels& kernels_;
    std::mt19937 random_;
};

template <typename Measure>
void sweep(Measure measure, double integerTolerance = 1e-3) {
    for (const Precision precision : {Precision::Float, Precision::Reduced}) {
        for (const Kernels* kernels : supportedKernels(precision)) {
            const bool floats = kernels->precision == Precision::Float;
            for (int seed = 0; seed < casesPerTarget; ++seed) {
                Case draw(*kernels, seed);
                const double error = measure(draw, *kernels);
                QVERIFY2(error <= (floats ? 2e-5 : integerTolerance),
                         qPrintable(QString("%1 %2, seed %3: error %4")
                                        .arg(kernels->name, floats ? "floats" : "integers")
                                        .arg(seed)
                                        .arg(error)));
            }
        }
    }
}

const Map* orNull(const std::optional<Map>& map) {
    return map ? &*map : nullptr;
}

} // namespace

class KernelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBestTargetIsDispatched() {
        const std::vector<const Kernels*> all = supportedKernels(Precision::Reduced);
        QCOMPARE(&bestKernels(), all.front());
        for (const Kernels* kernels : all) {
            qInfo("%s, %d lanes", kernels->name, kernels->lanes);
            QCOMPARE(std::count(all.begin(), all.end(), kernels), 1);
        }
    }

    void convolution() {
        sweep([](Case& draw, const Kernels& kernels) {
            const Filter filter =
                draw.filter(draw.between(1, 4), draw.between(1, 4), draw.between(1, 20), draw.between(1, 90));
            const int stride = draw.between(1, 2);
            const Padding padding = draw.padding();
            const Map input = draw.map({draw.between(4, 9), draw.between(4, 36), filter.inputs});
            const Convolution layer(kernels, filter, stride, padding);
            const auto residual = draw.residualFor(layer, input);
            return draw.error({&layer}, input, convolve(input, filter, stride, padding, orNull(residual)), residual,
                              draw.coin());
        });
    }

    void firstLayerOnAPicture() {
        sweep([](Case& draw, const Kernels& kernels) {
            const int size = draw.coin() ? 3 : 7;
            const Filter filter = draw.filter(size, size, 3, draw.between(1, 90));
            const int stride = size == 7 ? 2 : draw.between(1, 2);
            const Padding padding = draw.padding();
            Map input = draw.map({draw.between(size, 11), draw.between(10, 70), 3});
            if (draw.between(0, 9) == 0)
                std::ranges::fill(input.values, draw.coin() ? 0.0F : 3.0F);
            const Convolution layer(kernels, filter, stride, padding);
            return draw.error({&layer}, input, convolve(input, filter, stride, padding), {}, true);
        });
    }

    void pointwiseAndDense() {
        sweep([](Case& draw, const Kernels& kernels) {
            const Filter filter = draw.filter(1, 1, draw.between(1, 200), draw.between(1, 150));
            const int stride = draw.between(1, 2);
            const Map input = draw.map({draw.between(1, 3), draw.between(1, 30), filter.inputs});
            const Convolution layer(kernels, filter, stride, Padding::Same);
            const auto residual = draw.residualFor(layer, input);
            return draw.error({&layer}, input, convolve(input, filter, stride, Padding::Same, orNull(residual)),
                              residual, draw.coin());
        });
    }

    void integerSumsDoNotOverflowOnTheWorstInputs() {
        sweep([](Case& draw, const Kernels& kernels) {
            // Every weight column is parallel to the input, which is flat, a single spike, or all zeros.
            Filter filter = draw.filter(1, 1, draw.between(32, 2400), 32).with(Activation::None);
            Map input({1, 1, filter.inputs});
            const int kind = draw.between(0, 2);
            std::fill_n(input.values.begin(), kind == 0 ? filter.inputs : kind - 1, draw.coin() ? 1e4F : -1e-4F);
            for (std::size_t i = 0; i < filter.weights.size(); ++i)
                filter.weights[i] = input.values[i / 32] * (i % 2 == 0 ? 1.0F : -1.0F);
            const Convolution layer(kernels, filter);
            // Equal terms round alike, so their errors add up.
            return draw.error({&layer}, input, convolve(input, filter, 1, Padding::Valid)) / 4;
        });
    }

    void winograd() {
        sweep(
            [](Case& draw, const Kernels& kernels) {
                const Filter filter = draw.filter(3, 3, draw.between(1, 40), draw.between(1, 50));
                const Padding padding = draw.padding();
                const int least = padding == Padding::Valid ? 3 : 1;
                const Map input = draw.map({draw.between(least, 22), draw.between(least, 30), filter.inputs});
                const WinogradConvolution layer(kernels, filter, draw.between(2, 4), padding);
                const auto residual = draw.residualFor(layer, input);
                return draw.error({&layer}, input, convolve(input, filter, 1, padding, orNull(residual)), residual);
            },
            1e-2); // the output transform magnifies rounding, and more so for white noise than for pictures
    }

    void depthwise() {
        sweep([](Case& draw, const Kernels& kernels) {
            const Filter filter = draw.filter(3, 3, 1, draw.between(1, 50));
            const int stride = draw.between(1, 2);
            const bool rectify = draw.coin();
            const Map input = draw.map({draw.between(1, 14), draw.between(1, 14), filter.outputs});
            const Padding padding = draw.coin() ? Padding::Same : Padding::Symmetric;
            const DepthwiseConvolution layer(kernels, filter, stride, rectify, padding);
            return draw.error({&layer}, input, convolveDepthwise(input, filter, stride, rectify, padding));
        });
    }

    void byteProducts() {
        sweep([](Case& draw, const Kernels& kernels) {
            const int count = draw.between(1, 9);
            const int size = draw.between(1, 520);
            std::vector<std::int8_t> rows(static_cast<std::size_t>(count) * size);
            std::vector<std::int16_t> vector(size);
            std::ranges::generate(rows, [&] { return static_cast<std::int8_t>(draw.between(-127, 127)); });
            std::ranges::generate(vector, [&] { return static_cast<std::int16_t>(draw.between(-1400, 1400)); });
            std::vector<float> products(count);
            kernels.byteProducts(rows.data(), count, size, vector.data(), products.data());
            double wrong = 0;
            for (std::ptrdiff_t row = 0; row < count; ++row) {
                const long sum = std::inner_product(vector.begin(), vector.end(), rows.begin() + row * size, 0L);
                wrong += products[row] == static_cast<float>(sum) ? 0 : 1;
            }
            return wrong;
        });
    }

    void maxPooling() {
        sweep([](Case& draw, const Kernels& kernels) {
            const int size = std::array{2, 3, 5}.at(draw.between(0, 2));
            const int stride = draw.between(1, 2);
            const Padding padding = draw.padding();
            const Map input = draw.map({draw.between(size, 14), draw.between(size, 14), draw.between(1, 50)});
            const MaxPool layer(kernels, size, padding, stride);
            const auto residual = draw.residualFor(layer, input);
            return draw.error({&layer}, input, poolMaximum(input, size, padding, orNull(residual), stride), residual);
        });
    }

    void averagePooling() {
        sweep([](Case& draw, const Kernels& kernels) {
            const int size = draw.between(2, 7);
            const Map input = draw.map({draw.between(7, 14), draw.between(7, 14), draw.between(1, 50)});
            const int stride = draw.between(1, 2);
            const AveragePool layer(kernels, size, stride);
            return draw.error({&layer}, input, poolMean(input, size, stride));
        });
    }

    void chainsInStripsEqualWholeLayers() {
        sweep([](Case& draw, const Kernels& kernels) {
            const int size = draw.between(1, 3);
            const int stride = draw.between(1, 2);
            const int depthwiseStride = draw.between(1, 2);
            const int poolSize = draw.between(2, 3);
            const Padding padding = draw.padding();
            const Filter opening = draw.filter(size, size, 2, draw.between(2, 9));
            const Filter middle = draw.filter(3, 3, opening.outputs, draw.between(2, 5));
            const Filter each = draw.filter(3, 3, 1, middle.outputs);
            const Filter closing = draw.filter(1, 1, middle.outputs, draw.between(1, 20));
            const Map input = draw.map({draw.between(20, 90), draw.between(20, 120), 2});

            Map expected = poolMaximum(convolve(input, opening, stride, padding), poolSize, padding);
            expected = convolveDepthwise(convolve(expected, middle, 1, padding), each, depthwiseStride, false);
            const Convolution first(kernels, opening, stride, padding);
            const MaxPool second(kernels, poolSize, padding);
            const WinogradConvolution third(kernels, middle, draw.between(2, 4), padding);
            const DepthwiseConvolution fourth(kernels, each, depthwiseStride);
            const Convolution fifth(kernels, closing);
            const auto residual = draw.residualFor(fifth, expected);
            expected = convolve(expected, closing, 1, Padding::Valid, orNull(residual));
            // Rounding adds up along the chain.
            return draw.error({&first, &second, &third, &fourth, &fifth}, input, expected, residual, true) / 4;
        });
    }

    void rowsThatWrapRoundARingAreReadInOrder() {
        sweep([](Case& draw, const Kernels& kernels) {
            const int size = draw.between(1, 3);
            const std::array strides{draw.between(1, 2), draw.between(1, 2), draw.between(1, 2)};
            const Padding padding = draw.padding();
            const Filter opening = draw.filter(size, size, 2, draw.between(2, 20));
            const Filter inner = draw.filter(3, 3, 1, opening.outputs);
            const Filter outer = draw.filter(3, 3, 1, opening.outputs);
            const Map input = draw.map({draw.between(20, 70), draw.between(60, 220), 2});

            Map expected = convolveDepthwise(convolve(input, opening, strides[0], padding), inner, strides[1], false);
            expected = convolveDepthwise(expected, outer, strides[2], false);
            const Convolution first(kernels, opening, strides[0], padding);
            const DepthwiseConvolution second(kernels, inner, strides[1]);
            const DepthwiseConvolution third(kernels, outer, strides[2]);
            return draw.error({&first, &second, &third}, input, expected, {}, true);
        });
    }

    void siluHoldsFarOutInItsTails() {
        for (const Kernels* kernels : supportedKernels(Precision::Float)) {
            Workspace workspace;
            const Convolution layer(*kernels, {1, 1, 1, 1, {1}, {0}, Activation::Silu});
            for (float x : {-1e30F, -200.0F, -88.0F, -20.0F, -0.0F, 1e-20F, 20.0F, 88.0F, 200.0F, 1e30F}) {
                const double expected = x / (1 + std::exp(-double{x}));
                const float actual = *run({&layer}, Tensor::packed(&x, {1, 1, 1}), workspace).data;
                MIEN_AT_MOST(std::abs(actual - expected), 1e-5 * std::max(std::abs(expected), 1.0));
            }
        }
    }

    void anInputSmallerThanTheWindowIsRefused() {
        Workspace workspace;
        const MaxPool pool(bestKernels(), 3, Padding::Valid);
        const FeatureMap input = workspace.allocate({2, 9, 16});
        MIEN_CONTAINS(errorOf([&] { run({&pool}, input, workspace); }), "smaller than the layer's window");
    }

    void aChainMayHaveAnyLength() {
        Case draw(bestKernels(Precision::Float), 1);
        const Filter each = draw.filter(3, 3, 1, 5).with(Activation::Relu6);
        const DepthwiseConvolution layer(bestKernels(Precision::Float), each, 1);
        const Map input = draw.map({60, 40, 5});
        const std::vector<const Layer*> chain(40, &layer);
        Map expected = input;
        for (std::size_t i = 0; i < chain.size(); ++i)
            expected = convolveDepthwise(expected, each, 1, false);
        MIEN_AT_MOST(draw.error(chain, input, expected), 1e-3);
    }

    void aFilterThatALayerCannotRunIsRefusedWhenItIsBuilt() {
        const Kernels& kernels = bestKernels();
        Case draw(kernels, 1);
        MIEN_CONTAINS(errorOf([&] { DepthwiseConvolution(kernels, draw.filter(5, 5, 1, 4), 1); }), "3x3x1");
        MIEN_CONTAINS(errorOf([&] { DepthwiseConvolution(kernels, draw.filter(3, 3, 2, 4), 1); }), "3x3x1");
        MIEN_CONTAINS(errorOf([&] { DepthwiseConvolution(kernels, draw.filter(3, 3, 1, 4), 3); }), "stride");
        MIEN_CONTAINS(errorOf([&] { WinogradConvolution(kernels, draw.filter(2, 2, 4, 4), 2, {}); }), "3x3");
        MIEN_CONTAINS(errorOf([&] { WinogradConvolution(kernels, draw.filter(3, 3, 4, 4), 5, {}); }), "tiles");
        MIEN_CONTAINS(errorOf([&] { MaxPool(kernels, 4, {}); }), "2x2 or 3x3");
        for (const auto part : {&Filter::weights, &Filter::bias, &Filter::slopes}) {
            Filter filter = draw.filter(1, 1, 4, 4).with(Activation::Prelu);
            (filter.*part).resize(3);
            MIEN_CONTAINS(errorOf([&] { Convolution(kernels, filter); }), part == &Filter::weights ? "fill" : "each");
        }
    }

    void mapsThatDoNotFitTheLayersAreRefused() {
        const Kernels& kernels = bestKernels();
        Case draw(kernels, 1);
        Workspace workspace;
        const FeatureMap map = workspace.allocate({4, 4, 16});
        const Convolution narrow(kernels, draw.filter(1, 1, 8, 16));
        const Convolution fitting(kernels, draw.filter(1, 1, 16, 16));
        const DepthwiseConvolution each(kernels, draw.filter(3, 3, 1, 16), 1);
        MIEN_CONTAINS(errorOf([&] { run({&fitting, &narrow}, map, workspace); }), "channels");
        MIEN_CONTAINS(errorOf([&] { run({&each}, map, workspace, map); }), "takes no residual");
        MIEN_CONTAINS(errorOf([&] { run({&fitting}, map, workspace, map.rows(0, 3)); }), "residual");
        MIEN_CONTAINS(errorOf([&] { runInto(map.rows(0, 3), {&fitting}, map, workspace); }), "output");
    }

    void aWorkspaceReusesFreedSpaceAndStatesItsLimit() {
        Workspace workspace;
        FeatureMap first = workspace.allocate({4, 4, 4});
        const float* const place = first.data;
        const FeatureMap second = workspace.allocate({4, 4, 4});
        QVERIFY(second.data >= place + 64);
        first = {};
        QVERIFY(workspace.allocate({9, 9, 9}).data >= second.data + 64);
        QCOMPARE(workspace.allocate({2, 2, 2}).data, place);
        MIEN_CONTAINS(errorOf([&] { workspace.allocate({4096, 4096, 1}); }), "32 MiB");
    }
};

QTEST_APPLESS_MAIN(KernelsTest)
#include "kernels_test.moc"
