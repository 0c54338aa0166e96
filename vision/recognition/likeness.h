#pragma once

#include "vision/faces/recognition_model.h"

namespace mien {

/// A face, or the mean of several, in a form that makes margins linear: the margin between two means is the mean margin
/// over all pairs of their faces. So groups compare without a table of pairs. A margin from 0 up means one person.
struct Likeness {
    /// The faces need the descriptors of all these models. Only likenesses by the same models compare.
    static std::vector<Likeness> of(std::span<const Descriptors> faces, RecognitionModels models);

    float marginWith(const Likeness& other) const;
    /// Moves towards `other` by `share` (0 to 1). An empty likeness becomes a copy of `other`.
    void approach(const Likeness& other, float share);

    std::vector<float> values;
    float bias = 0; ///< a margin is the dot product of the values, plus both biases
};

} // namespace mien
