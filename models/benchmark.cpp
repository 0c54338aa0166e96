#include "models/benchmark.h"

#include <algorithm>
#include <random>

namespace mien {

std::vector<Timing> timeNetworks(const Networks& networks, std::chrono::milliseconds eachFor) {
    using Clock = std::chrono::steady_clock;
    Workspace workspace;
    std::vector<Timing> timings;

    const auto time = [&](const char* workload, Shape shape, const auto& forward) {
        const FeatureMap input = workspace.allocate(shape);
        std::mt19937 random(1);
        std::generate_n(input.data, input.height * input.rowStride,
                        [&] { return std::uniform_real_distribution(-0.5F, 0.5F)(random); });
        forward(input);

        std::vector<double> samples;
        for (const auto end = Clock::now() + eachFor; samples.size() < 3 || Clock::now() < end;) {
            const auto start = Clock::now();
            forward(input);
            samples.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        }
        std::sort(samples.begin(), samples.end());
        timings.push_back({workload, samples[samples.size() / 2]});
    };
    const auto timeOne = [&](const char* workload, const auto& network) {
        time(workload, network.format.shape(), [&](const Tensor& input) { network.forward(input, workspace); });
    };
    const auto timeCrops = [&](const char* workload, const auto& network, int count) {
        std::vector<Verdict> verdicts(count);
        time(workload, {count * network.format.side, network.format.side, 3},
             [&](const Tensor& crops) { network.forward(crops, verdicts, workspace); });
    };

    time("pnet", {288, 384, 3}, [&](const Tensor& input) { networks.pnet.forward(input, workspace); });
    timeCrops("rnet", networks.rnet, 64);
    timeCrops("onet", networks.onet, 8);
    timeOne("landmarks-tiny", *networks.tinyLandmarks);
    timeOne("landmarks", *networks.landmarks);
    timeOne("embedding", *networks.embedding);
    timeOne("age-gender", *networks.ageGender);
    timeOne("expression", *networks.expression);
    timeOne("mobilefacenet", *networks.mobileFaceNet);
    timeOne("iris", *networks.iris);
    if (networks.pack) {
        time("yunet", {384, 640, 3}, [&](const Tensor& input) { networks.pack->yunet->forward(input, workspace); });
        timeOne("mobilefacenet-wide", *networks.pack->wideFaceNet);
        time("heads-n", {384, 640, 3}, [&](const Tensor& input) { networks.pack->heads->forward(input, workspace); });
        timeOne("mesh", *networks.pack->mesh);
        timeOne("liveness", *networks.pack->liveness);
        time("movements", {1, MeshNet::vertices, 3}, [&](const Tensor& mesh) {
            networks.pack->movements->forward({mesh.data, std::size_t{3} * MeshNet::vertices}, workspace);
        });
    }
    if (networks.classifier)
        timeOne("mobilenet-v2", networks.classifier->network);
    return timings;
}

} // namespace mien
