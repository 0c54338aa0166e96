#include "vision/gallery/crowding.h"

#include "vision/error.h"
#include "vision/locations.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace mien {
namespace {

constexpr int dimensions = std::tuple_size_v<Descriptor>;
constexpr int neighbours = 3;

float lengthOf(const Descriptor& descriptor) {
    return static_cast<float>(cv::norm(descriptor));
}

Convolution loadCentres() {
    const std::filesystem::path file = dataFolder() / "centres.json";
    try {
        const auto centres = nlohmann::json::parse(std::ifstream(file)).at("centres").get<std::vector<Descriptor>>();
        if (centres.size() >= neighbours && std::all_of(centres.begin(), centres.end(), isPlausible))
            return cosinesWith(centres);
    } catch (const nlohmann::json::exception&) {
    }
    throw Error("%1 is missing or damaged. Reinstall Mien.", {file});
}

} // namespace

bool isPlausible(const Descriptor& descriptor) {
    const float length = lengthOf(descriptor);
    return length > 0.01F && length < 100;
}

Descriptor unitLength(const Descriptor& descriptor) {
    const float factor = 1 / std::max(lengthOf(descriptor), 1e-9F);
    Descriptor unit;
    std::transform(descriptor.begin(), descriptor.end(), unit.begin(), [=](float value) { return value * factor; });
    return unit;
}

Convolution cosinesWith(std::span<const Descriptor> descriptors) {
    Filter filter{.inputs = dimensions, .outputs = static_cast<int>(descriptors.size())};
    filter.weights.resize(descriptors.size() * dimensions);
    for (std::size_t column = 0; column < descriptors.size(); ++column) {
        const Descriptor unit = unitLength(descriptors[column]);
        for (std::size_t row = 0; row < dimensions; ++row)
            filter.weights[row * descriptors.size() + column] = unit[row];
    }
    return {bestKernels(), filter};
}

std::vector<float> crowdingOf(std::span<const Descriptor> descriptors, Workspace& workspace) {
    static const Convolution centres = loadCentres();
    const int count = static_cast<int>(descriptors.size());
    const FeatureMap units = workspace.allocate({1, count, dimensions});
    for (int i = 0; i < count; ++i)
        std::copy_n(unitLength(descriptors[i]).data(), dimensions, units.at(0, i));

    const FeatureMap cosines = run({&centres}, units, workspace);
    std::vector<float> crowding(count);
    for (int i = 0; i < count; ++i) {
        float* row = cosines.at(0, i);
        std::partial_sort(row, row + neighbours, row + cosines.channels, std::greater());
        for (int n = 0; n < neighbours; ++n)
            crowding[i] += distanceFromCosine(row[n]) / neighbours;
    }
    return crowding;
}

} // namespace mien
