#pragma once

#include "models/core/convolution.h"
#include "vision/faces/recognition_model.h"

namespace mien {

/// How much each row of unit length resembles the model's nearest centres. Where that is high, strangers look alike.
/// Throws Error if the centres can't be read.
std::vector<float> crowdingOf(const std::vector<float>& units, const RecognitionModel& model);

/// A layer whose outputs are the dot products of its input with each row of `units`, plus `bias`.
Convolution cosinesWith(const std::vector<float>& units, int size, std::vector<float> bias = {});
/// Runs a layer from `cosinesWith`. The result has a pixel for each row of `units`.
FeatureMap cosinesOf(const std::vector<float>& units, int size, const Convolution& with, Workspace& workspace);

} // namespace mien
