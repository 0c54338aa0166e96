#pragma once

#include "vision/faces/recognition_model.h"

namespace mien {

extern const RecognitionModel resnetModel;
extern const RecognitionModel mobileFaceModel;
extern const RecognitionModel wideFaceModel; ///< needs the optional pack

/// The primary model's descriptors are compatible with dlib's and face-api.js's, and its crop is a face's chip.
inline constexpr const RecognitionModel& primaryModel = resnetModel;

/// The models that describe every face in this build: the primary one, and the best other.
RecognitionModels recognitionModels();
/// All that this build can run.
RecognitionModels availableRecognitionModels();

/// The one that decides between faces that have all of `models`, which must not be empty.
const RecognitionModel& bestOf(RecognitionModels models);

/// The descriptor that is printed and exported, which every sample has. Throws std::invalid_argument if there is none.
const Descriptor& primaryOf(const Descriptors& descriptors);

} // namespace mien
