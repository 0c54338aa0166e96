#pragma once

#include "models/core/convolution.h"
#include "vision/recognition/descriptor_rows.h"

#include <memory>
#include <mutex>

namespace mien {

/// Each row of `size` values at unit length.
std::vector<float> unitRows(std::span<const float> rows, int size);

/// Some regions of descriptor space are crowded, and strangers there look alike. Less is more crowded.
std::vector<float> crowdingOf(const std::vector<float>& units, const RecognitionModel& model);

/// A layer whose outputs are the dot products of its input with each row, and `bias`.
Convolution cosinesWith(const std::vector<float>& units, int size, std::vector<float> bias = {});
/// A pixel for each row of `units`.
FeatureMap cosinesOf(const std::vector<float>& units, int size, const Convolution& with, Workspace& workspace);

/// Many descriptors of one model, to be scored against one face. `Calibration` says what a score is. Immutable.
class NeighbourIndex {
public:
    struct Probe {
        std::vector<float> unit;
        float crowding;
    };

    /// Throws Error if the model's centres can't be read.
    NeighbourIndex(const RecognitionModel& model, DescriptorRows rows);

    Probe probe(const Descriptor& descriptor) const;
    Descriptor row(std::size_t index) const;
    float score(const Probe& probe, std::size_t row) const;

    /// Every row's score, from the convolution core at its reduced precision.
    std::vector<float> roughScores(const Probe& probe) const;
    /// Packs the rows for `roughScores`, whose first call would otherwise have to.
    void prepareRoughScores() const;

private:
    struct Packed {
        std::once_flag once;
        std::vector<Convolution> cosines; ///< with a block of the rows each
    };

    const RecognitionModel* model_;
    DescriptorRows rows_;
    std::vector<float> crowding_;
    std::unique_ptr<Packed> packed_ = std::make_unique<Packed>();
};

} // namespace mien
