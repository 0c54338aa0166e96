#include "vision/recognition/likeness.h"

#include "models/nets/common.h"
#include "vision/recognition/crowding.h"
#include "vision/recognition/recognition_models.h"

namespace mien {
namespace {

/// Adds one model's scores, times `factor`, to the margins of `likenesses`.
void addScores(std::vector<Likeness>& likenesses, std::span<const Descriptors> faces, const RecognitionModel& model,
               float factor) {
    std::vector<float> units;
    units.reserve(faces.size() * model.size);
    for (const Descriptors& face : faces) {
        const Descriptor* descriptor = findDescriptor(face, model);
        require(descriptor != nullptr, "a face lacks a model's descriptor");
        units.insert(units.end(), descriptor->values().begin(), descriptor->values().end());
        scaleToUnitLength(std::span(units).last(model.size));
    }
    const std::vector<float> crowding = crowdingOf(units, model);
    for (float& value : units)
        value *= std::sqrt(factor);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const std::span own = std::span(units).subspan(i * model.size, model.size);
        likenesses[i].values.insert(likenesses[i].values.end(), own.begin(), own.end());
        likenesses[i].bias -= factor * crowding[i] / 2;
    }
}

} // namespace

std::vector<Likeness> Likeness::of(std::span<const Descriptors> faces, const RecognitionModel& model, Limit limit) {
    const Calibration& calibration = model.calibration;
    std::vector<Likeness> all(faces.size(), {{}, -calibration.marginScale * calibration.*limit / 2});
    addScores(all, faces, model, calibration.marginScale);
    if (calibration.primaryShare > 0)
        addScores(all, faces, primaryModel, calibration.marginScale * calibration.primaryShare);
    return all;
}

float Likeness::marginWith(const Likeness& other) const {
    return static_cast<float>(cv::Mat(values).dot(cv::Mat(other.values))) + bias + other.bias;
}

void Likeness::approach(const Likeness& other, float share) {
    if (values.empty()) {
        *this = other;
        return;
    }
    std::ranges::transform(values, other.values, values.begin(), [=](float a, float b) { return a + share * (b - a); });
    bias += share * (other.bias - bias);
}

} // namespace mien
