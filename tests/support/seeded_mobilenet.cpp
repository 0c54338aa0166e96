#include "tests/support/seeded_mobilenet.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>

namespace mien::test {

double noise(std::uint32_t index) {
    std::uint32_t x = (index ^ (index >> 16)) * 0x7FEB352DU;
    x = (x ^ (x >> 15)) * 0x846CA68BU;
    return ((x ^ (x >> 16)) >> 8) / double{1 << 23} - 1;
}

std::filesystem::path writeSeededMobileNet(const std::filesystem::path& folder) {
    std::filesystem::path model = folder / "model.json";
    std::filesystem::copy_file(MIEN_TEST_DATA "/mobilenet_v2_130_224-model.json", model);
    const nlohmann::json group = nlohmann::json::parse(std::ifstream(model))["weightsManifest"][0];

    std::vector<float> values;
    for (const nlohmann::json& spec : group["weights"]) {
        const auto name = spec["name"].get<std::string>();
        const auto shape = spec["shape"].get<std::vector<int>>();
        const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
        const int count = std::accumulate(shape.begin(), shape.end(), 1, std::multiplies());

        // Scaled so that activations neither die out nor saturate through the 53 layers.
        const double centre = has("gamma") || has("moving_variance") ? 1 : 0;
        const double gain = has("project") || has("Logits") || has("dense_1") ? 3 : 6;
        const int fanIn = has("depthwise") ? 9 : count / shape.back();
        const double spread = shape.size() > 1 ? std::sqrt(gain / fanIn) : (centre + 1) / 8;
        for (int i = 0; i < count; ++i)
            values.push_back(static_cast<float>(centre + spread * noise(values.size())));
    }

    std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    for (const nlohmann::json& name : group["paths"]) {
        const std::string_view shard = bytes.substr(0, std::size_t{4} << 20);
        std::ofstream(folder / name.get<std::string>(), std::ios::binary) << shard;
        bytes.remove_prefix(shard.size());
    }
    return model;
}

} // namespace mien::test
