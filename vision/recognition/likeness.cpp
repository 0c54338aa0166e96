#include "vision/recognition/likeness.h"

#include "vision/recognition/neighbour_index.h"

namespace mien {

std::vector<Likeness> Likeness::of(std::span<const Descriptors> faces, RecognitionModels models) {
    // The limit for a gallery of about 300, at which 1% of the people whom the centres were fitted on join another.
    constexpr float decades = 2.5F;
    float weights = 0;
    std::size_t size = 0;
    for (const RecognitionModel* model : models) {
        weights += model->calibration.weight;
        size += model->size;
    }
    std::vector<Likeness> all(faces.size());
    for (const RecognitionModel* model : models) {
        std::vector<float> rows;
        for (const Descriptors& face : faces) {
            const Descriptor* descriptor = findDescriptor(face, *model);
            require(descriptor != nullptr, "a face lacks a model's descriptor");
            rows.insert(rows.end(), descriptor->values().begin(), descriptor->values().end());
        }
        rows = unitRows(rows, model->size);
        const std::vector<float> crowding = crowdingOf(rows, *model);

        // Linearised around d, the distance at the limit: a distance is about d / 2 + (1 - cosine) / d.
        const Calibration& calibration = model->calibration;
        const float limit = calibration.galleryLimit - calibration.limitPerDecade * decades;
        const float distance = limit + calibration.usualCrowding;
        const float scale = calibration.marginScale * calibration.weight / weights;
        const float length = std::sqrt(scale / distance);
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i].values.reserve(size);
            for (const float value : std::span(rows).subspan(i * model->size, model->size))
                all[i].values.push_back(length * value);
            all[i].bias += scale * (limit - distance / 2 - 1 / distance + crowding[i]) / 2;
        }
    }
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
