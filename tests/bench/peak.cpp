// The float multiply-adds a second that one core reaches on a matrix product that stays in its L1 cache.
#include "models/core/convolution.h"
#include "tests/bench/measure.h"

#include <cstdio>

int main() {
    using namespace mien;
    constexpr int pixels = 24;
    constexpr int inputs = 96;
    constexpr int outputs = 64;
    constexpr int repeats = 200;
    Workspace workspace;
    const Kernels& kernels = bestKernels(Precision::Float);
    const Convolution layer(kernels, {1, 1, inputs, outputs, std::vector(std::size_t{inputs} * outputs, 1.0F)});
    const FeatureMap input = workspace.allocate({1, pixels, inputs});
    const FeatureMap output = workspace.allocate({1, pixels, outputs});
    input.fillWithZeros();

    std::vector<double> times(4000);
    for (double& time : times) {
        time = test::millisecondsFor([&] {
            for (int i = 0; i < repeats; ++i)
                layer.compute({input, output, {}}, workspace);
        });
    }
    std::printf("%.1f\n", 1e-6 * repeats * pixels * inputs * outputs / test::percentile(times, 0.5));
}
