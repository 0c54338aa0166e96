// MiniFASNet on seeded weights, so that it is tested where the trained ones are absent.
#include "models/nets/liveness_net.h"
#include "tests/models/seeded.h"

using namespace mien;
using namespace mien::test;

namespace {

/// The network, plainly. Each filter is drawn when it is first used.
class PlainLivenessNet {
public:
    std::vector<float> logits(const Map& picture, bool isGated) {
        Map x = convolve(picture, next(3, 3, 32, true), 2, Padding::Symmetric);
        x = convolveDepthwise(x, next(3, 1, 32, true), 1, false);
        for (const auto& [count, outputs] : {std::pair(5, 64), {7, 128}, {3, 128}}) {
            for (int block = 0; block < count; ++block) {
                const int width = 13 + static_cast<int>(random_() % 40);
                Map result = convolve(x, next(1, x.channels, width, true), 1, Padding::Valid);
                result =
                    convolveDepthwise(result, next(3, 1, width, true), block == 0 ? 2 : 1, false, Padding::Symmetric);
                result = convolve(result, next(1, width, outputs, false), 1, Padding::Valid);
                if (isGated && block == count - 1)
                    gate(result);
                if (block > 0)
                    std::ranges::transform(result.values, x.values, result.values.begin(), std::plus());
                x = result;
            }
        }
        x = convolve(x, next(1, 128, 512, true), 1, Padding::Valid);
        return convolve(x, next(5, 512, 3, false), 1, Padding::Valid).values;
    }

    NamedFilters filters;

private:
    const Filter& next(int size, int inputs, int outputs, bool hasSlopes) {
        Filter& filter = filters["conv" + std::to_string(++number_)] = seededFilter(random_, size, inputs, outputs);
        if (hasSlopes) {
            filter.activation = Activation::Prelu;
            filter.slopes.assign(outputs, 0.3F);
        }
        return filter;
    }

    void gate(Map& map) {
        const Filter& squeeze = filters["squeeze" + std::to_string(number_)] =
            seededFilter(random_, 1, map.channels, map.channels / 4).with(Activation::Relu);
        const Filter& excite = filters["excite" + std::to_string(number_)] =
            seededFilter(random_, 1, map.channels / 4, map.channels);
        const Map logits =
            convolve(convolve(poolMean(map, map.height), squeeze, 1, Padding::Valid), excite, 1, Padding::Valid);
        map.forEach([&](int y, int x, int c) { map.at(y, x, c) /= 1 + std::exp(-logits.values[c]); });
    }

    std::mt19937 random_{3};
    int number_ = -1;
};

} // namespace

class LivenessNetTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itGivesWhatItsPlainFormGivesOnEveryTarget() {
        const Scratch scratch;
        Map picture(LivenessNet::format.shape());
        picture.forEach(
            [&](int y, int x, int c) { picture.at(y, x, c) = static_cast<float>((x * y + 40 * c) % 256) / 25; });
        for (const bool isGated : {false, true}) {
            PlainLivenessNet plain;
            const std::vector<float> expected = plain.logits(picture, isGated);
            const float scale = std::hypot(expected[0], expected[1], expected[2]);
            const Weights weights = weightsOf(plain.filters, scratch);
            Workspace workspace;
            for (const Kernels* kernels : supportedKernels(Precision::Float)) {
                const FeatureMap found =
                    LivenessNet(weights, *kernels).forward(Tensor::packed(picture.values.data(), picture), workspace);
                for (int i = 0; i < 3; ++i)
                    MIEN_AT_MOST(std::abs(found.data[i] - expected[i]) / scale, 1e-3);
            }
        }
    }
};

QTEST_GUILESS_MAIN(LivenessNetTest)
#include "liveness_net_test.moc"
