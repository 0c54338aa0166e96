#pragma once

#include "vision/faces/recognition_model.h"

namespace mien {

extern const RecognitionModel resnetModel;
extern const RecognitionModel mobileFaceModel;

/// The primary model's descriptors are compatible with dlib's and face-api.js's, and its crop is a face's chip.
inline constexpr const RecognitionModel& primaryModel = resnetModel;

/// Every face is described by each of these.
inline constexpr std::array recognitionModels{&resnetModel, &mobileFaceModel};

/// The descriptor that is printed and exported, which every sample has. Throws std::invalid_argument if there is none.
const Descriptor& primaryOf(const Descriptors& descriptors);

} // namespace mien
