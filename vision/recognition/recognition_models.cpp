#include "vision/recognition/recognition_models.h"

#include "models/networks.h"
#include "vision/base/error.h"
#include "vision/base/locations.h"

namespace mien {
namespace {

constexpr std::array modelsOfBasicBuild{&resnetModel, &mobileFaceModel};
constexpr std::array modelsOfFullBuild{&resnetModel, &wideFaceModel, &mobileFaceModel};

} // namespace

RecognitionModels availableRecognitionModels() {
    try {
        if (Networks::hasPack(dataFolder() / "weights"))
            return modelsOfFullBuild;
    } catch (const Error&) {
        // A gallery can be listed and exported without any weights.
    }
    return modelsOfBasicBuild;
}

RecognitionModels recognitionModels() {
    return availableRecognitionModels().first(2);
}

const RecognitionModel& bestOf(RecognitionModels models) {
    require(!models.empty(), "the faces share no model");
    return *std::ranges::max(models, {}, [](const RecognitionModel* model) { return model->calibration.weight; });
}

const Descriptor& primaryOf(const Descriptors& descriptors) {
    const Descriptor* found = findDescriptor(descriptors, primaryModel);
    require(found != nullptr, "the face has not been described");
    return *found;
}

} // namespace mien
