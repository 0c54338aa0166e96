#include "models/networks.h"

#include "models/onnx/convolutions.h"
#include "models/tfjs/labels.h"

namespace mien {
namespace {

namespace fs = std::filesystem;

Weights read(const fs::path& folder, const std::string& model) {
    return Weights(folder / (model + "_model-weights_manifest.json"));
}

fs::path labelsBeside(const fs::path& model) {
    std::error_code error;
    const fs::path lines = model.parent_path() / "labels.txt";
    return fs::exists(lines, error) ? lines : model.parent_path() / "metadata.json";
}

std::optional<YuNet> readYuNet(const fs::path& file, const Kernels& kernels) {
    try {
        std::error_code error;
        return fs::exists(file, error) ? std::make_optional<YuNet>(readOnnxConvolutions(file), kernels) : std::nullopt;
    } catch (const std::logic_error&) {
        throw ModelError(file, "is not the YuNet that Mien runs");
    }
}

} // namespace

Classifier::Classifier(const fs::path& model, const Kernels& kernels)
    : network(Weights(model), kernels), labels(readLabels(labelsBeside(model), network.classes())) {}

Networks::Networks(const fs::path& folder, const fs::path& expressionModel, const Kernels& kernels)
    : Networks(folder, read(folder, "mtcnn"), expressionModel, kernels) {}

Networks::Networks(const fs::path& folder, const Weights& mtcnn, const fs::path& expressionModel,
                   const Kernels& kernels)
    : kernels(kernels),
      classifier(expressionModel.empty() ? std::nullopt : std::make_optional<Classifier>(expressionModel, kernels)),
      pnet(mtcnn, kernels), rnet(mtcnn, kernels), onet(mtcnn, kernels),
      tinyLandmarks(read(folder, "face_landmark_68_tiny"), DenseNet::Size::Tiny, DenseNet::landmarkOutputs, kernels),
      landmarks(read(folder, "face_landmark_68"), DenseNet::Size::Full, DenseNet::landmarkOutputs, kernels),
      embedding(read(folder, "face_recognition"), kernels),
      mobileFaceNet(Weights(folder / "mobilefacenet.json"), kernels), ageGender(read(folder, "age_gender"), kernels),
      expression(read(folder, "face_expression"), DenseNet::Size::Full, DenseNet::expressionOutputs, kernels),
      iris(Weights(folder / "iris.json"), kernels), yunet(readYuNet(folder / yunetFile, kernels)) {}

const std::vector<std::string>& Networks::expressionLabels() const {
    static const std::vector<std::string> builtIn{"neutral", "happy",     "sad",      "angry",
                                                  "fearful", "disgusted", "surprised"};
    return classifier ? classifier->labels : builtIn;
}

} // namespace mien
