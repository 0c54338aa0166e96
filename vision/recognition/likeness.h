#pragma once

#include "vision/faces/recognition_model.h"

namespace mien {

/// A face, or the mean of several, in the form in which faces are compared. Margins are linear in it: the margin
/// between two means is the mean margin over all pairs of their faces. A margin from 0 up means one person.
struct Likeness {
    /// Which of a model's limits a margin is counted from.
    using Limit = float Calibration::*;

    /// The faces need that model's descriptor. Only likenesses by the same model and limit compare.
    static std::vector<Likeness> of(std::span<const Descriptors> faces, const RecognitionModel& model,
                                    Limit limit = &Calibration::aloneLimit);
    static Likeness of(const Descriptors& face, const RecognitionModel& model, Limit limit = &Calibration::aloneLimit) {
        return of(std::span(&face, 1), model, limit).front();
    }

    float marginWith(const Likeness& other) const;
    /// Moves towards `other` by `share` (0 to 1). An empty likeness becomes a copy of `other`.
    void approach(const Likeness& other, float share);

    std::vector<float> values;
    float bias = 0; ///< a margin is the dot product of the values, plus both biases
};

} // namespace mien
