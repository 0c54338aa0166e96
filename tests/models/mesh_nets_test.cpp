// The mesh and the movements on seeded weights, so that they are tested where the trained ones are absent.
#include "models/nets/mesh_net.h"
#include "models/nets/movement_net.h"
#include "tests/models/seeded.h"

using namespace mien;
using namespace mien::test;

namespace {

/// Both networks, plainly. Each filter is drawn when it is first used.
class PlainMeshNets {
public:
    /// The points, and then the logit.
    std::vector<float> mesh(const Map& picture) {
        Map x = convolve(picture, draw(3, 3, 16, Activation::Prelu), 2, Padding::Same);
        for (const int channels : {16, 32, 64, 128, 128, 128, 128}) {
            for (int block = channels == 16 ? 1 : 0; block < 5; ++block) {
                const int stride = block == 0 ? 2 : 1;
                const Map kept = block == 0 ? poolMaximum(x, 2, Padding::Valid) : x;
                Map residual({kept.height, kept.width, channels});
                kept.forEach([&](int y, int column, int c) { residual.at(y, column, c) = kept.at(y, column, c); });
                x = convolve(x, draw(stride, x.channels, channels / 2, Activation::Prelu), stride, Padding::Valid);
                x = convolveDepthwise(x, draw(3, 1, channels / 2), 1, false);
                x = convolve(x, draw(1, channels / 2, channels, Activation::Prelu), 1, Padding::Valid, &residual);
            }
        }
        draw(2, 128, 1); // an output that Mien doesn't use
        const float logit = convolve(x, draw(2, 128, 1), 1, Padding::Valid).values[0];
        std::vector<float> values = convolve(x, draw(2, 128, 3 * MeshNet::vertices), 1, Padding::Valid).values;
        values.push_back(logit);
        return values;
    }

    std::vector<float> movements(const std::vector<float>& mesh) {
        constexpr int count = MovementNet::vertices.size();
        Map axes({1, 2, count});
        axes.forEach([&](int, int axis, int i) {
            axes.at(0, axis, i) = mesh[3 * MovementNet::vertices[i] + axis];
            for (const int vertex : MovementNet::vertices)
                axes.at(0, axis, i) -= mesh[3 * vertex + axis] / count;
        });
        float spread = 0;
        for (int i = 0; i < count; ++i)
            spread += std::hypot(axes.at(0, 0, i), axes.at(0, 1, i)) / count;
        for (float& value : axes.values)
            value *= 0.5F / spread;

        const Map later = dense(transposed(dense(axes, 96)), 64);
        Map tokens({1, 97, 64});
        const std::vector<float>& first = drawVector("token");
        tokens.forEach([&](int, int x, int c) { tokens.at(0, x, c) = x == 0 ? first[c] : later.at(0, x - 1, c); });
        for (int mixer = 0; mixer < 8; ++mixer) {
            const Map normal = layerNorm(tokens, drawVector("scale" + std::to_string(mixer)));
            const Map mixed = mixer % 2 == 0 ? transposed(dense(dense(transposed(normal), 384, Activation::Relu), 97))
                                             : dense(dense(normal, 256, Activation::Relu), 64);
            std::ranges::transform(tokens.values, mixed.values, tokens.values.begin(), std::plus());
        }
        std::vector<float> scores = dense(tokens, MovementNet::scores).values;
        scores.resize(MovementNet::scores);
        for (float& score : scores)
            score = 1 / (1 + std::exp(-score));
        return scores;
    }

    std::vector<Filter> filters;
    PlainTensors others{{"triangles", {{1, 3}, {0, 1, 477}}}};

private:
    Filter draw(int size, int inputs, int outputs, Activation activation = Activation::None) {
        Filter& filter = filters.emplace_back(seededFilter(random_, size, inputs, outputs, 2).with(activation));
        if (activation == Activation::Prelu)
            std::generate_n(std::back_inserter(filter.slopes), outputs, [this] { return between(0.2F, 1); });
        return filter;
    }

    const std::vector<float>& drawVector(const std::string& name) {
        auto& [shape, values] = others[name] = {{64}, std::vector<float>(64)};
        std::ranges::generate(values, [this] { return between(0.5F, 1.5F); });
        return values;
    }

    float between(float least, float most) { return std::uniform_real_distribution(least, most)(random_); }

    Map dense(const Map& input, int outputs, Activation activation = Activation::None) {
        return convolve(input, draw(1, input.channels, outputs, activation), 1, Padding::Valid);
    }

    static Map transposed(const Map& row) {
        Map result({1, row.channels, row.width});
        row.forEach([&](int, int x, int c) { result.at(0, c, x) = row.at(0, x, c); });
        return result;
    }

    static Map layerNorm(const Map& row, const std::vector<float>& scale) {
        Map result(row);
        row.forEach([&](int, int x, int c) {
            double sum = 0;
            double squares = 0;
            for (int i = 0; i < row.channels; ++i) {
                sum += row.at(0, x, i);
                squares += std::pow(row.at(0, x, i), 2);
            }
            const double mean = sum / row.channels;
            result.at(0, x, c) = static_cast<float>(scale[c] * (row.at(0, x, c) - mean) /
                                                    std::sqrt(squares / row.channels - mean * mean + 1e-6));
        });
        return result;
    }

    std::mt19937 random_{5};
};

} // namespace

class MeshNetsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private Q_SLOTS:
    void theMeshGivesWhatItsPlainFormGivesOnEveryTarget() {
        Map picture(MeshNet::format.shape());
        picture.forEach(
            [&](int y, int x, int c) { picture.at(y, x, c) = static_cast<float>((x * y + 40 * c) % 256) / 255; });
        PlainMeshNets plain;
        const std::vector<float> expected = plain.mesh(picture);
        const float largest = std::abs(std::ranges::max(expected, {}, [](float value) { return std::abs(value); }));
        const Weights read = weightsOf(numbered(plain.filters), scratch_, plain.others);
        Workspace workspace;
        for (const Kernels* kernels : supportedKernels(Precision::Float)) {
            const MeshNet::Output found =
                MeshNet(read, *kernels).forward(Tensor::packed(picture.values.data(), picture), workspace);
            for (std::size_t i = 0; i < found.points.size(); ++i)
                MIEN_AT_MOST(std::abs(found.points[i] - expected[i]) / largest, 1e-4);
            MIEN_AT_MOST(std::abs(found.faceLogit - expected.back()) / largest, 1e-4);
        }

        plain.others["triangles"].second.back() = MeshNet::vertices;
        MIEN_CONTAINS(errorOf([&] { MeshNet{weightsOf(numbered(plain.filters), scratch_, plain.others)}; }),
                      "a vertex that the mesh lacks");
    }

    void theMovementsAreThoseOfThePlainFormWhereverTheFaceIs() {
        std::mt19937 random(6);
        std::vector<float> mesh(std::size_t{3} * MeshNet::vertices);
        std::ranges::generate(mesh, [&] { return std::uniform_real_distribution(0.0F, 100.0F)(random); });
        PlainMeshNets plain;
        const std::vector<float> expected = plain.movements(mesh);
        const Weights read = weightsOf(numbered(plain.filters), scratch_, plain.others);
        Workspace workspace;
        for (const Kernels* kernels : supportedKernels(Precision::Float)) {
            const MovementNet::Output scores = MovementNet(read, *kernels).forward(mesh, workspace);
            for (std::size_t i = 0; i < scores.size(); ++i)
                MIEN_AT_MOST(std::abs(scores[i] - expected[i]), 1e-4);
            for (float& value : mesh)
                value = 1.5F * value + 20;
        }
    }
};

QTEST_APPLESS_MAIN(MeshNetsTest)
#include "mesh_nets_test.moc"
