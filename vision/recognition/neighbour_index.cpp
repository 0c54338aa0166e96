#include "vision/recognition/neighbour_index.h"

#include "vision/error.h"
#include "vision/locations.h"
#include "vision/recognition/recognition_model.h"

#include <nlohmann/json.hpp>

#include <fstream>
#include <numeric>

namespace mien {
namespace {

constexpr std::size_t rowsPerBlock = 1000;

WorkspacePool::Lease leaseWorkspace() {
    static WorkspacePool pool;
    return pool.lease();
}

/// Each row of `size` values at unit length.
std::vector<float> unitRows(std::span<const float> rows, int size) {
    std::vector<float> units(rows.begin(), rows.end());
    for (std::size_t first = 0; first < units.size(); first += size) {
        const std::span row(&units[first], size);
        const float factor = 1 / std::sqrt(std::transform_reduce(row.begin(), row.end(), row.begin(), 1e-18F));
        for (float& value : row)
            value *= factor;
    }
    return units;
}

float distanceFromCosine(float cosine) {
    return std::sqrt(std::max(2 - 2 * cosine, 0.0F));
}

/// A layer whose outputs are the dot products of its input with each row.
Convolution cosinesWith(const std::vector<float>& units, int size) {
    Filter filter{.inputs = size, .outputs = static_cast<int>(units.size() / size)};
    filter.weights.resize(units.size());
    cv::transpose(cv::Mat(units).reshape(1, filter.outputs),
                  cv::Mat(size, filter.outputs, CV_32F, filter.weights.data()));
    return {bestKernels(), filter};
}

FeatureMap cosinesOf(const std::vector<float>& units, int size, const Convolution& with, Workspace& workspace) {
    const Shape shape{1, static_cast<int>(units.size() / size), size};
    return run({&with}, Tensor::packed(const_cast<float*>(units.data()), shape), workspace);
}

Convolution loadCentres(const RecognitionModel& model) {
    const std::filesystem::path file = dataFolder() / model.calibration.centres;
    try {
        const nlohmann::json document = nlohmann::json::parse(std::ifstream(file));
        std::vector<float> rows;
        for (const nlohmann::json& values : document.at("centres")) {
            const Descriptor centre(model, values.get<std::vector<float>>());
            require(centre.isPlausible(), "an impossible centre");
            rows.insert(rows.end(), centre.values().begin(), centre.values().end());
        }
        require(std::ssize(rows) >= model.calibration.crowdingNeighbours * model.size, "too few centres");
        return cosinesWith(unitRows(rows, model.size), model.size);
    } catch (const std::exception&) {
        throw Error("%1 is missing or damaged. Reinstall Mien.", {file});
    }
}

const Convolution& centresOf(const RecognitionModel& model) {
    static std::mutex mutex;
    static std::map<const RecognitionModel*, Convolution> loaded;
    const std::lock_guard lock(mutex);
    if (!loaded.contains(&model))
        loaded.emplace(&model, loadCentres(model));
    return loaded.at(&model);
}

/// Some regions of descriptor space are crowded, and strangers there look alike. Less is more crowded.
std::vector<float> crowdingOf(const std::vector<float>& units, const RecognitionModel& model) {
    const int neighbours = model.calibration.crowdingNeighbours;
    const auto workspace = leaseWorkspace();
    const FeatureMap cosines = cosinesOf(units, model.size, centresOf(model), *workspace);
    std::vector<float> crowding(cosines.width);
    for (int i = 0; i < cosines.width; ++i) {
        float* row = cosines.at(0, i);
        std::partial_sort(row, row + neighbours, row + cosines.channels, std::greater());
        for (int n = 0; n < neighbours; ++n)
            crowding[i] += distanceFromCosine(row[n]) / static_cast<float>(neighbours);
    }
    return crowding;
}

} // namespace

NeighbourIndex::NeighbourIndex(const RecognitionModel& model, std::vector<float> rows)
    : model_(&model), rows_(std::move(rows)) {
    const std::size_t step = rowsPerBlock * model.size;
    for (std::size_t first = 0; first < rows_.size(); first += step) {
        const auto block = std::span(rows_).subspan(first, std::min(step, rows_.size() - first));
        const std::vector<float> units = unitRows(block, model.size);
        cosines_.push_back(cosinesWith(units, model.size));
        std::ranges::copy(crowdingOf(units, model), std::back_inserter(crowding_));
    }
}

NeighbourIndex::Probe NeighbourIndex::probe(const Descriptor& descriptor) const {
    require(&descriptor.model() == model_, "descriptors of two models don't compare");
    const std::vector<float> unit = unitRows(descriptor.values(), model_->size);
    return {unit, crowdingOf(unit, *model_).front()};
}

Descriptor NeighbourIndex::row(std::size_t index) const {
    const float* first = &rows_.at(index * model_->size);
    return {*model_, {first, first + model_->size}};
}

float NeighbourIndex::score(const Probe& probe, std::size_t row) const {
    const std::vector<float> unit = unitRows(std::span(rows_).subspan(row * model_->size, model_->size), model_->size);
    return static_cast<float>(cv::norm(probe.unit, unit)) - (probe.crowding + crowding_[row]) / 2;
}

std::vector<float> NeighbourIndex::roughScores(const Probe& probe) const {
    const auto workspace = leaseWorkspace();
    std::vector<float> scores(crowding_.size());
    for (std::size_t block = 0; block < cosines_.size(); ++block) {
        const FeatureMap cosines = cosinesOf(probe.unit, model_->size, cosines_[block], *workspace);
        std::transform(cosines.data, cosines.data + cosines.channels, &crowding_[block * rowsPerBlock],
                       &scores[block * rowsPerBlock], [&](float cosine, float crowding) {
                           return distanceFromCosine(cosine) - (probe.crowding + crowding) / 2;
                       });
    }
    return scores;
}

} // namespace mien
