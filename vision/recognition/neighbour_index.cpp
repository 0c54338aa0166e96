#include "vision/recognition/neighbour_index.h"

#include "vision/base/error.h"
#include "vision/base/locations.h"
#include "vision/recognition/recognition_models.h"

#include <nlohmann/json.hpp>
#include <opencv2/core/hal/intrin.hpp>

#include <fstream>
#include <numeric>

namespace mien {
namespace {

WorkspacePool::Lease leaseWorkspace() {
    static WorkspacePool pool;
    return pool.lease();
}

float distanceFromCosine(float cosine) {
    return std::sqrt(std::max(2 - 2 * cosine, 0.0F));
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

using Lanes = std::array<float, 16>;

/// Leaves the larger of each pair in `kept`, and the smaller in `other`.
void keepLarger(Lanes& kept, Lanes& other) {
    using namespace cv;
    for (std::size_t lane = 0; lane < kept.size(); lane += 4) {
        const v_float32x4 a = v_load(&kept[lane]);
        const v_float32x4 b = v_load(&other[lane]);
        v_store(&kept[lane], v_max(a, b));
        v_store(&other[lane], v_min(a, b));
    }
}

} // namespace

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

Convolution cosinesWith(const std::vector<float>& units, int size, std::vector<float> bias) {
    Filter filter{.inputs = size, .outputs = static_cast<int>(units.size() / size), .bias = std::move(bias)};
    filter.weights.resize(units.size());
    cv::transpose(cv::Mat(units).reshape(1, filter.outputs),
                  cv::Mat(size, filter.outputs, CV_32F, filter.weights.data()));
    return {bestKernels(), filter};
}

FeatureMap cosinesOf(const std::vector<float>& units, int size, const Convolution& with, Workspace& workspace) {
    const Shape shape{1, static_cast<int>(units.size() / size), size};
    return run({&with}, Tensor::packed(const_cast<float*>(units.data()), shape), workspace);
}

std::vector<float> crowdingOf(const std::vector<float>& units, const RecognitionModel& model) {
    const int neighbours = model.calibration.crowdingNeighbours;
    const auto workspace = leaseWorkspace();
    const FeatureMap cosines = cosinesOf(units, model.size, centresOf(model), *workspace);
    // A branchless insertion sort keeps the largest cosines, for 16 rows at a time.
    std::vector<float> crowding(cosines.width);
    std::vector<Lanes> nearest(neighbours);
    for (std::size_t first = 0; first < crowding.size(); first += Lanes().size()) {
        const std::size_t count = std::min(Lanes().size(), crowding.size() - first);
        for (Lanes& best : nearest)
            best.fill(-1);
        for (int centre = 0; centre < cosines.channels; ++centre) {
            Lanes sinking{};
            for (std::size_t lane = 0; lane < count; ++lane)
                sinking[lane] = cosines.at(0, static_cast<int>(first + lane))[centre];
            for (Lanes& best : nearest)
                keepLarger(best, sinking);
        }
        for (const Lanes& best : nearest)
            for (std::size_t lane = 0; lane < count; ++lane)
                crowding[first + lane] += distanceFromCosine(best[lane]) / static_cast<float>(neighbours);
    }
    return crowding;
}

NeighbourIndex::NeighbourIndex(const RecognitionModel& model, DescriptorRows rows)
    : model_(&model), rows_(std::move(rows)) {
    for (const std::vector<float>& block : rows_.blocks())
        std::ranges::copy(crowdingOf(unitRows(block, model.size), model), std::back_inserter(crowding_));
}

NeighbourIndex::Probe NeighbourIndex::probe(const Descriptor& descriptor) const {
    require(&descriptor.model() == model_, "descriptors of two models don't compare");
    const std::vector<float> unit = unitRows(descriptor.values(), model_->size);
    return {unit, crowdingOf(unit, *model_).front()};
}

Descriptor NeighbourIndex::row(std::size_t index) const {
    const std::span<const float> values = rows_.row(index);
    return {*model_, {values.begin(), values.end()}};
}

float NeighbourIndex::score(const Probe& probe, std::size_t row) const {
    const std::vector<float> unit = unitRows(rows_.row(row), model_->size);
    return static_cast<float>(cv::norm(probe.unit, unit)) - (probe.crowding + crowding_[row]) / 2;
}

void NeighbourIndex::prepareRoughScores() const {
    std::call_once(packed_->once, [this] {
        std::vector<Convolution> cosines;
        for (const std::vector<float>& block : rows_.blocks())
            cosines.push_back(cosinesWith(unitRows(block, model_->size), model_->size));
        packed_->cosines = std::move(cosines);
    });
}

std::vector<float> NeighbourIndex::roughScores(const Probe& probe) const {
    prepareRoughScores();
    const auto workspace = leaseWorkspace();
    std::vector<float> scores(crowding_.size());
    std::size_t first = 0;
    for (const Convolution& block : packed_->cosines) {
        const FeatureMap cosines = cosinesOf(probe.unit, model_->size, block, *workspace);
        std::transform(
            cosines.data, cosines.data + cosines.channels, &crowding_[first], &scores[first],
            [&](float cosine, float crowding) { return distanceFromCosine(cosine) - (probe.crowding + crowding) / 2; });
        first += cosines.channels;
    }
    return scores;
}

} // namespace mien
