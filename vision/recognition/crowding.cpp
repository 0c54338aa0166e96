#include "vision/recognition/crowding.h"

#include "models/nets/common.h"
#include "vision/base/error.h"
#include "vision/base/locations.h"

#include <nlohmann/json.hpp>
#include <opencv2/core/hal/intrin.hpp>

#include <fstream>
#include <mutex>

namespace mien {
namespace {

Convolution loadCentres(const RecognitionModel& model) {
    const std::filesystem::path file = dataFolder() / model.calibration.centres;
    try {
        const nlohmann::json document = nlohmann::json::parse(std::ifstream(file));
        std::vector<float> rows;
        for (const nlohmann::json& values : document.at("centres")) {
            const Descriptor centre(model, values.get<std::vector<float>>());
            require(centre.isPlausible(), "an impossible centre");
            rows.insert(rows.end(), centre.values().begin(), centre.values().end());
            scaleToUnitLength(std::span(rows).last(model.size));
        }
        require(std::ssize(rows) >= model.calibration.crowdingNeighbours * model.size, "too few centres");
        return cosinesWith(rows, model.size);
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
    const float share = model.calibration.crowdingShare / static_cast<float>(neighbours);
    static WorkspacePool workspaces;
    const auto workspace = workspaces.lease();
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
                crowding[first + lane] += share * best[lane];
    }
    return crowding;
}

} // namespace mien
