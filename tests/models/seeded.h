#pragma once

#include "models/tfjs/weights.h"
#include "tests/models/reference.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <random>

// Seeded weights, in the form that the pack has.
namespace mien::test {

inline Filter seededFilter(std::mt19937& random, int size, int inputs, int outputs, float gain = 4) {
    Filter filter{size, size, inputs, outputs};
    const float spread = std::sqrt(gain / static_cast<float>(size * size * inputs));
    const auto draw = [&] { return std::uniform_real_distribution(-spread, spread)(random); };
    std::generate_n(std::back_inserter(filter.weights), size * size * inputs * outputs, draw);
    std::generate_n(std::back_inserter(filter.bias), outputs, draw);
    return filter;
}

using NamedFilters = std::map<std::string, Filter>;

inline NamedFilters numbered(const std::vector<Filter>& filters) {
    NamedFilters named;
    for (const Filter& filter : filters)
        named.emplace("conv" + std::to_string(named.size()), filter);
    return named;
}

/// Each with its shape.
using PlainTensors = std::map<std::string, std::pair<std::vector<int>, std::vector<float>>>;

/// As the pack has them.
inline Weights weightsOf(const NamedFilters& filters, const Scratch& scratch, const PlainTensors& others = {}) {
    nlohmann::json specs;
    std::string bytes;
    const auto add = [&](const std::string& name, const std::vector<int>& shape, const std::vector<float>& values) {
        specs.push_back({{"name", name}, {"shape", shape}});
        bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    };
    for (const auto& [name, f] : filters) {
        add(name + "/kernel", {f.height, f.width, f.inputs, f.outputs}, f.weights);
        add(name + "/bias", {f.outputs}, f.bias);
        if (!f.slopes.empty())
            add(name + "/slopes", {f.outputs}, f.slopes);
    }
    for (const auto& [name, tensor] : others)
        add(name, tensor.first, tensor.second);
    scratch.write("seeded.bin", bytes);
    return Weights(scratch.write("seeded.json", R"([{"paths": ["seeded.bin"], "weights": )" + specs.dump() + "}]"));
}

} // namespace mien::test
