#pragma once

#include <vector>

namespace mien {

struct RecognitionModel;

/// A face's embedding, tagged with its model so that embeddings of different models can't be mixed up.
class Descriptor {
public:
    /// Throws std::invalid_argument unless there are as many values as the model gives.
    Descriptor(const RecognitionModel& model, std::vector<float> values);

    const RecognitionModel& model() const { return *model_; }
    const std::vector<float>& values() const { return values_; }

    /// Whether the numbers could be a face's: finite, and neither all near zero nor enormous.
    bool isPlausible() const;

    bool operator==(const Descriptor&) const = default;

private:
    const RecognitionModel* model_;
    std::vector<float> values_;
};

/// One face's descriptors, at most one for each model.
using Descriptors = std::vector<Descriptor>;

/// Null if there is none.
const Descriptor* findDescriptor(const Descriptors& descriptors, const RecognitionModel& model);

/// Euclidean. Throws std::invalid_argument for descriptors of two models.
float distanceBetween(const Descriptor& a, const Descriptor& b);

/// The distance between two faces of one video, by the models that both have. Below 1 they are surely one person.
float separation(const Descriptors& a, const Descriptors& b);

/// Moves each descriptor of `mean` towards that of `face` by `share` (0 to 1). Copies any that `mean` lacks.
void approach(Descriptors& mean, const Descriptors& face, float share);

} // namespace mien
