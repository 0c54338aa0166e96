#pragma once

#include "models/core/convolution.h"
#include "vision/recognition/descriptor_rows.h"

#include <memory>
#include <mutex>

namespace mien {

/// Normalises each row of `size` values to unit length.
std::vector<float> unitRows(std::span<const float> rows, int size);

/// Each unit row's mean distance to its nearest centres. A low value marks a crowded region, where strangers look
/// alike.
std::vector<float> crowdingOf(const std::vector<float>& units, const RecognitionModel& model);

/// A layer whose outputs are the dot products of its input with each row of `units`, plus `bias`.
Convolution cosinesWith(const std::vector<float>& units, int size, std::vector<float> bias = {});
/// Runs a layer from `cosinesWith`. The result has a pixel for each row of `units`.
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
    /// Packs the rows for `roughScores` in advance. Otherwise its first call packs them.
    void prepareRoughScores() const;

private:
    struct Packed {
        std::once_flag once;
        std::vector<Convolution> cosines; ///< one layer for each block of rows
    };

    const RecognitionModel* model_;
    DescriptorRows rows_;
    std::vector<float> crowding_;
    std::unique_ptr<Packed> packed_ = std::make_unique<Packed>();
};

} // namespace mien
