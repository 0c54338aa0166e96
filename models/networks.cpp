#include "models/networks.h"

#include "models/tfjs/labels.h"

namespace mien {
namespace {

namespace fs = std::filesystem;

fs::path manifestOf(const fs::path& folder, const std::string& model) {
    return folder / (model + "_model-weights_manifest.json");
}

/// Throws ModelError at once if the manifest is missing, rather than on first use.
template <typename Network, typename... Arguments>
OnDemand<Network> onDemand(const fs::path& manifest, const Kernels& kernels, Arguments... arguments) {
    if (std::error_code error; !fs::exists(manifest, error))
        static_cast<void>(Weights(manifest));
    return OnDemand<Network>([=, &kernels] { return Network(Weights(manifest), arguments..., kernels); });
}

fs::path labelsBeside(const fs::path& model) {
    std::error_code error;
    const fs::path lines = model.parent_path() / "labels.txt";
    return fs::exists(lines, error) ? lines : model.parent_path() / "metadata.json";
}

} // namespace

Classifier::Classifier(const fs::path& model, const Kernels& kernels)
    : network(Weights(model), kernels), labels(readLabels(labelsBeside(model), network.classes())) {}

Networks::Networks(const fs::path& folder, const fs::path& expressionModel, const Kernels& kernels)
    : Networks(folder, Weights(manifestOf(folder, "mtcnn")), expressionModel, kernels) {}

Networks::Networks(const fs::path& folder, const Weights& mtcnn, const fs::path& expressionModel,
                   const Kernels& kernels)
    : kernels(kernels),
      classifier(expressionModel.empty() ? std::nullopt : std::make_optional<Classifier>(expressionModel, kernels)),
      pnet(mtcnn, kernels), rnet(mtcnn, kernels), onet(mtcnn, kernels),
      tinyLandmarks(onDemand<DenseNet>(manifestOf(folder, "face_landmark_68_tiny"), kernels, DenseNet::Size::Tiny,
                                       DenseNet::landmarkOutputs)),
      landmarks(onDemand<DenseNet>(manifestOf(folder, "face_landmark_68"), kernels, DenseNet::Size::Full,
                                   DenseNet::landmarkOutputs)),
      embedding(onDemand<EmbeddingNet>(manifestOf(folder, "face_recognition"), kernels)),
      mobileFaceNet(onDemand<MobileFaceNet>(folder / "mobilefacenet.json", kernels)),
      ageGender(onDemand<AgeGenderNet>(manifestOf(folder, "age_gender"), kernels)),
      expression(onDemand<DenseNet>(manifestOf(folder, "face_expression"), kernels, DenseNet::Size::Full,
                                    DenseNet::expressionOutputs)),
      iris(onDemand<IrisNet>(folder / "iris.json", kernels)) {
    if (hasPack(folder))
        pack.emplace(folder / "pack", kernels);
}

Networks::Pack::Pack(const fs::path& folder, const Kernels& kernels)
    : yunet(onDemand<YuNet>(folder / "yunet.json", kernels)),
      wideFaceNet(onDemand<WideFaceNet>(folder / "mobilefacenet-wide.json", kernels)),
      heads(onDemand<HeadNet>(folder / "heads-n.json", kernels)),
      mesh(onDemand<MeshNet>(folder / "mesh.json", kernels)),
      movements(onDemand<MovementNet>(folder / "movements.json", kernels)),
      liveness(onDemand<LivenessNet>(folder / "liveness.json", kernels)),
      farLiveness(onDemand<LivenessNet>(folder / "liveness-far.json", kernels)) {}

} // namespace mien
