#pragma once

#include "vision/faces/recognition_model.h"

namespace mien {

/// A face, or the mean of several, in a form in which margins are linear: that of two means is the mean of all their
/// faces' margins. So groups are compared without a table of pairs. A margin from 0 up is one person.
struct Likeness {
    /// The faces need the descriptors of all these models. Only likenesses by the same models compare.
    static std::vector<Likeness> of(std::span<const Descriptors> faces, RecognitionModels models);

    float marginWith(const Likeness& other) const;
    /// Moves by that share of the way to `other`. An empty one becomes it.
    void approach(const Likeness& other, float share);

    std::vector<float> values;
    float bias = 0; ///< a margin is the dot product of the values, and both biases
};

} // namespace mien
