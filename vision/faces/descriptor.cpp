#include "vision/faces/descriptor.h"

#include "models/core/tensor.h"
#include "vision/faces/recognition_model.h"

namespace mien {

Descriptor::Descriptor(const RecognitionModel& model, std::vector<float> values)
    : model_(&model), values_(std::move(values)) {
    require(std::ssize(values_) == model.size, "a descriptor doesn't have its model's size");
}

bool Descriptor::isPlausible() const {
    const double length = cv::norm(values_);
    return length > 0.01 && length < 100;
}

const Descriptor* findDescriptor(const Descriptors& descriptors, const RecognitionModel& model) {
    const auto found = std::ranges::find_if(descriptors, [&](const Descriptor& one) { return &one.model() == &model; });
    return found == descriptors.end() ? nullptr : &*found;
}

float distanceBetween(const Descriptor& a, const Descriptor& b) {
    require(&a.model() == &b.model(), "descriptors of two models don't compare");
    return static_cast<float>(cv::norm(a.values(), b.values()));
}

float separation(const Descriptors& a, const Descriptors& b) {
    float sum = 0;
    float weights = 0;
    for (const Descriptor& one : a) {
        if (const Descriptor* other = findDescriptor(b, one.model())) {
            const Calibration& calibration = one.model().calibration;
            sum += calibration.weight * distanceBetween(one, *other) / calibration.sameInVideo;
            weights += calibration.weight;
        }
    }
    return weights > 0 ? sum / weights : INFINITY;
}

void approach(Descriptors& mean, const Descriptors& face, float share) {
    for (const Descriptor& target : face) {
        std::vector<float> values = target.values();
        if (const Descriptor* from = findDescriptor(mean, target.model())) {
            std::ranges::transform(from->values(), values, values.begin(),
                                   [=](float a, float b) { return std::lerp(a, b, share); });
            mean.erase(mean.begin() + (from - mean.data()));
        }
        mean.emplace_back(target.model(), std::move(values));
    }
}

} // namespace mien
