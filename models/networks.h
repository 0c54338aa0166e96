#pragma once

#include "models/nets/age_gender_net.h"
#include "models/nets/dense_net.h"
#include "models/nets/embedding_net.h"
#include "models/nets/head_net.h"
#include "models/nets/iris_net.h"
#include "models/nets/liveness_net.h"
#include "models/nets/mesh_net.h"
#include "models/nets/mobile_face_net.h"
#include "models/nets/mobilenet_v2.h"
#include "models/nets/movement_net.h"
#include "models/nets/mtcnn.h"
#include "models/nets/wide_face_net.h"
#include "models/nets/yunet.h"
#include "models/on_demand.h"

namespace mien {

/// The user's own expression network, with the class names from the `labels.txt` or `metadata.json` beside it.
struct Classifier {
    explicit Classifier(const std::filesystem::path& model, const Kernels& kernels = bestKernels());

    MobileNetV2 network;
    std::vector<std::string> labels;
};

/// All the networks. MTCNN and the classifier load in the constructor. Every other network loads on first use, which
/// may throw ModelError. Any number of threads may share the networks.
struct Networks {
    /// The optional networks. A full build has them all, and a basic build none.
    struct Pack {
        Pack(const std::filesystem::path& folder, const Kernels& kernels);

        OnDemand<YuNet> yunet;
        OnDemand<WideFaceNet> wideFaceNet;
        OnDemand<HeadNet> heads;
        OnDemand<MeshNet> mesh;
        OnDemand<MovementNet> movements;
        OnDemand<LivenessNet> liveness;
        OnDemand<LivenessNet> farLiveness; ///< for a wider crop
    };

    static bool hasPack(const std::filesystem::path& folder) { return std::filesystem::exists(folder / "pack"); }

    /// `folder` holds the pinned weights. `expressionModel` may be empty. Throws ModelError.
    explicit Networks(const std::filesystem::path& folder, const std::filesystem::path& expressionModel = {},
                      const Kernels& kernels = bestKernels());

    const Kernels& kernels;
    std::optional<Classifier> classifier;
    PNet pnet;
    RNet rnet;
    ONet onet;
    OnDemand<DenseNet> tinyLandmarks;
    OnDemand<DenseNet> landmarks;
    OnDemand<EmbeddingNet> embedding;
    OnDemand<MobileFaceNet> mobileFaceNet;
    OnDemand<AgeGenderNet> ageGender;
    OnDemand<DenseNet> expression;
    OnDemand<IrisNet> iris;
    std::optional<Pack> pack;

private:
    Networks(const std::filesystem::path& folder, const Weights& mtcnn, const std::filesystem::path& expressionModel,
             const Kernels& kernels);
};

} // namespace mien
