#pragma once

#include "models/core/convolution.h"
#include "vision/recognition/descriptor.h"

namespace mien {

/// Many descriptors of one model, to be scored against one face. `Calibration` says what a score is. Immutable.
class NeighbourIndex {
public:
    struct Probe {
        std::vector<float> unit;
        float crowding;
    };

    /// `rows` holds the descriptors one after the other. Throws Error if the model's centres can't be read.
    NeighbourIndex(const RecognitionModel& model, std::vector<float> rows);

    Probe probe(const Descriptor& descriptor) const;
    Descriptor row(std::size_t index) const;
    float score(const Probe& probe, std::size_t row) const;

    /// Every row's score, from the convolution core at its reduced precision.
    std::vector<float> roughScores(const Probe& probe) const;

private:
    const RecognitionModel* model_;
    std::vector<float> rows_;
    std::vector<float> crowding_;
    std::vector<Convolution> cosines_; ///< with a block of the rows each
};

} // namespace mien
