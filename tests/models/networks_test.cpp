#include "models/networks.h"
#include "tests/support/seeded_mobilenet.h"
#include "tests/support/testing.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <atomic>
#include <cmath>

using namespace mien;
using namespace mien::test;

namespace {

std::atomic<long> allocations = 0;

using Outputs = std::map<QString, std::vector<float>>;

/// The picture that the golden outputs were computed on. MTCNN's were computed without the transposing that our
/// kernels have built in, so it gets the transposed picture.
FeatureMap formulaPicture(Workspace& workspace, const InputFormat& format, int height, int width, bool transposed) {
    FeatureMap picture = workspace.allocate(transposed ? Shape{width, height, 3} : Shape{height, width, 3});
    std::uint32_t index = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (int c = 0; c < 3; ++c) {
                const int value =
                    (3 * x + 2 * y + 40 * c + ((x * y) >> 4)) % 192 + static_cast<int>(32 * (noise(index++) + 1));
                (transposed ? picture.at(x, y) : picture.at(y, x))[c] =
                    (static_cast<float>(value) - format.mean[c]) * format.scale;
            }
        }
    }
    return picture;
}

template <typename Network>
auto forwardOne(const Network& network, Workspace& workspace) {
    const int side = Network::format.side;
    return network.forward(formulaPicture(workspace, Network::format, side, side, false), workspace);
}

std::vector<float> valuesOf(const Tensor& pixel) {
    return {pixel.data, pixel.data + pixel.channels};
}

template <typename Network>
Outputs verdictOf(const Network& network, Workspace& workspace) {
    const int side = Network::format.side;
    Verdict verdict;
    network.forward(formulaPicture(workspace, Network::format, side, side, true), {&verdict, 1}, workspace);
    return {{"face_probability", {verdict.probability}},
            {"regression", {verdict.offsets.begin(), verdict.offsets.end()}},
            {"points", {verdict.points.begin(), verdict.points.end()}}};
}

Outputs cellsOf(const PNet& network, Workspace& workspace) {
    const FeatureMap cells = network.forward(formulaPicture(workspace, PNet::format, 17, 21, true), workspace);
    Outputs outputs;
    for (int x = 0; x < cells.width; ++x) {
        for (int y = 0; y < cells.height; ++y) {
            softmax({cells.at(y, x), 2});
            outputs["face_probability"].push_back(cells.at(y, x)[1]);
            std::copy_n(cells.at(y, x) + 2, 4, std::back_inserter(outputs["regression"]));
        }
    }
    return outputs;
}

Outputs mapsOf(const YuNet& network, Workspace& workspace) {
    const auto maps = network.forward(formulaPicture(workspace, YuNet::format, 32, 64, false), workspace);
    Outputs outputs;
    for (std::size_t level = 0; level < maps.size(); ++level) {
        const auto output = [&](const char* name) {
            return std::back_inserter(outputs[name + QString::number(YuNet::strides[level])]);
        };
        for (int cell = 0; cell < maps[level].height * maps[level].width; ++cell) {
            const float* values = maps[level].at(cell / maps[level].width, cell % maps[level].width);
            output("cls_") = 1 / (1 + std::exp(-values[YuNet::faceLogit]));
            output("obj_") = 1 / (1 + std::exp(-values[YuNet::objectLogit]));
            std::copy_n(values + YuNet::box, 4, output("bbox_"));
            std::copy_n(values + YuNet::points, 10, output("kps_"));
        }
    }
    return outputs;
}

Outputs mapsOf(const HeadNet& network, Workspace& workspace) {
    const auto maps = network.forward(formulaPicture(workspace, HeadNet::format, 64, 96, false), workspace);
    Outputs outputs;
    for (std::size_t level = 0; level < maps.size(); ++level) {
        const QString stride = QString::number(HeadNet::strides[level]);
        for (int cell = 0; cell < maps[level].height * maps[level].width; ++cell) {
            const float* values = maps[level].at(cell / maps[level].width, cell % maps[level].width);
            outputs["head_logits_" + stride].push_back(values[HeadNet::head]);
            std::copy_n(values, HeadNet::channels, std::back_inserter(outputs["map_" + stride]));
        }
    }
    return outputs;
}

/// Those whose weights are here.
std::map<QString, Outputs> runAll(const Networks& networks, Workspace& workspace) {
    const AgeGenderNet::Output person = forwardOne(*networks.ageGender, workspace);
    const IrisNet::Output eye = forwardOne(*networks.iris, workspace);
    std::map<QString, Outputs> all{
        {"iris", {{"points", {eye.begin(), eye.end()}}}},
        {"mobilefacenet", {{"embedding", valuesOf(forwardOne(*networks.mobileFaceNet, workspace))}}},
        {"pnet", cellsOf(networks.pnet, workspace)},
        {"rnet", verdictOf(networks.rnet, workspace)},
        {"onet", verdictOf(networks.onet, workspace)},
        {"landmarks-tiny", {{"points", valuesOf(forwardOne(*networks.tinyLandmarks, workspace))}}},
        {"landmarks", {{"points", valuesOf(forwardOne(*networks.landmarks, workspace))}}},
        {"embedding", {{"descriptor", valuesOf(forwardOne(*networks.embedding, workspace))}}},
        {"age-gender", {{"age", {person.years}}, {"gender_logits", {person.genderLogits[0], person.genderLogits[1]}}}},
        {"expression", {{"logits", valuesOf(forwardOne(*networks.expression, workspace))}}},
        {"mobilenet-v2", {{"logits", valuesOf(forwardOne(networks.classifier->network, workspace))}}}};
    if (networks.pack) {
        all["yunet"] = mapsOf(*networks.pack->yunet, workspace);
        all["heads-n"] = mapsOf(*networks.pack->heads, workspace);
        const MeshNet::Output mesh = forwardOne(*networks.pack->mesh, workspace);
        const MovementNet::Output scores = networks.pack->movements->forward(mesh.points, workspace);
        all["mesh"] = {{"points", {mesh.points.begin(), mesh.points.end()}}, {"face_logit", {mesh.faceLogit}}};
        all["liveness"]["logits"] = valuesOf(forwardOne(*networks.pack->liveness, workspace));
        all["liveness-far"]["logits"] = valuesOf(forwardOne(*networks.pack->farLiveness, workspace));
        all["movements"]["scores"] = {scores.begin(), scores.end()};
        all["mobilefacenet-wide"]["embedding"] = valuesOf(forwardOne(*networks.pack->wideFaceNet, workspace));
    }
    if (std::filesystem::exists(MIEN_TEACHABLE_MACHINE)) {
        const Classifier exported(MIEN_TEACHABLE_MACHINE, networks.kernels);
        softmax(all["teachable-machine"]["probabilities"] = valuesOf(forwardOne(exported.network, workspace)));
    }
    return all;
}

double relativeError(const std::vector<float>& actual, const QJsonArray& expected, double largest) {
    if (std::ssize(actual) != expected.size())
        return INFINITY;
    double worst = 0;
    for (int i = 0; i < expected.size(); ++i) {
        const double difference = std::abs(actual[i] - expected[i].toDouble());
        worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
        largest = std::max(largest, std::abs(expected[i].toDouble()));
    }
    return worst / largest;
}

} // namespace

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size);
}

[[gnu::noinline]] void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow))
        return memory;
    throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

class NetworksTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::filesystem::path mobileNet_ = writeSeededMobileNet(scratch_.path());
    Workspace workspace_;
    const QJsonObject golden_ =
        QJsonDocument::fromJson(readFile(MIEN_TEST_DATA "/golden_outputs.json").c_str()).object();
    std::map<QString, std::map<QString, Outputs>> results_; ///< by target and network

private Q_SLOTS:
    void eachMatchesItsGoldenOutputsOnEveryTarget_data() {
        QCOMPARE(golden_.size(), 19);
        QTest::addColumn<QString>("network");
        for (const QString& network : golden_.keys())
            QTest::newRow(qPrintable(network)) << network;
        for (const Kernels* kernels : supportedKernels(Precision::Float))
            results_[kernels->name] = runAll(Networks(MIEN_WEIGHTS, mobileNet_, *kernels), workspace_);
    }

    void eachMatchesItsGoldenOutputsOnEveryTarget() {
        const QFETCH(QString, network);
        if (QStringList({"yunet", "mobilefacenet-wide", "heads-n", "mesh", "movements", "liveness", "liveness-far"})
                .contains(network) &&
            !Networks::hasPack(MIEN_WEIGHTS))
            QSKIP("A basic build has no trained weights for it.");
        if (network == "teachable-machine" && !std::filesystem::exists(MIEN_TEACHABLE_MACHINE))
            QSKIP("The exported model is not here.");
        QJsonObject outputs = golden_[network].toObject();
        outputs.remove("input");
        QVERIFY(!results_.empty() && !outputs.isEmpty());
        for (const auto& [target, results] : results_) {
            for (const QString& output : outputs.keys()) {
                // ONNX Runtime's sigmoid is good to about 1e-7, which is much for scores that are all near 0.
                const double floor = output.startsWith("obj_") ? 0.01 : 0;
                const double error = relativeError(results.at(network).at(output), outputs[output].toArray(), floor);
                QVERIFY2(error <= 1e-4, qPrintable(QString("%1 %2: %3").arg(target, output).arg(error)));
            }
        }
    }

    void aBatchGivesWhatItsCropsGiveAlone() {
        const Networks networks(MIEN_WEIGHTS);
        constexpr int count = 11;
        const FeatureMap crops = formulaPicture(workspace_, ONet::format, 48 * count, 48, false);
        std::array<Verdict, count> together;
        networks.onet.forward(crops, together, workspace_);
        for (int i = 0; i < count; ++i) {
            Verdict alone;
            networks.onet.forward(crops.rows(48 * i, 48), {&alone, 1}, workspace_);
            QCOMPARE(alone.probability, together[i].probability);
            QCOMPARE(alone.points, together[i].points);
        }
        QVERIFY(together[0].points != together[1].points);
    }

    void aForwardPassAllocatesNothing() {
        const Networks networks(MIEN_WEIGHTS, mobileNet_);
        runAll(networks, workspace_); // which loads them
        Workspace fresh;
        std::array<Verdict, 1> verdict;
        const long before = allocations;
        QVERIFY(before > 0);
        networks.pnet.forward(formulaPicture(fresh, PNet::format, 200, 300, false), fresh);
        networks.rnet.forward(formulaPicture(fresh, RNet::format, 24, 24, false), verdict, fresh);
        networks.onet.forward(formulaPicture(fresh, ONet::format, 48, 48, false), verdict, fresh);
        forwardOne(*networks.landmarks, fresh);
        forwardOne(*networks.embedding, fresh);
        forwardOne(*networks.mobileFaceNet, fresh);
        if (networks.pack) {
            forwardOne(*networks.pack->yunet, fresh);
            forwardOne(*networks.pack->wideFaceNet, fresh);
            forwardOne(*networks.pack->heads, fresh);
            forwardOne(*networks.pack->farLiveness, fresh);
            networks.pack->movements->forward(forwardOne(*networks.pack->mesh, fresh).points, fresh);
        }
        forwardOne(*networks.ageGender, fresh);
        forwardOne(*networks.iris, fresh);
        forwardOne(networks.classifier->network, fresh);
        QCOMPARE(allocations - before, 0);
    }

    void aNetworkLoadsWhenItIsFirstUsedButMustBeThere() {
        const Scratch copy;
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(MIEN_WEIGHTS))
            if (entry.is_regular_file() && entry.path().filename() != "iris.bin")
                std::filesystem::copy_file(entry.path(), copy.path() / entry.path().filename());
        const Networks networks(copy.path());
        forwardOne(*networks.landmarks, workspace_);
        QVERIFY(networks.landmarks.isMade() && !networks.embedding.isMade());
        for (int use = 0; use < 2; ++use)
            MIEN_CONTAINS(errorOf([&] { forwardOne(*networks.iris, workspace_); }), "iris.bin");
        std::filesystem::remove(copy / "iris.json");
        MIEN_CONTAINS(errorOf([&] { const Networks incomplete(copy.path()); }), "iris.json");
    }

    void aWrongInputShapeIsRefused() {
        const Networks networks(MIEN_WEIGHTS);
        const FeatureMap small = workspace_.allocate({100, 100, 3});
        MIEN_CONTAINS(errorOf([&] { networks.embedding->forward(small, workspace_); }), "shape");
    }

    void aClassifierTakesItsNamesFromTheLabelsFile() {
        QCOMPARE(Classifier(mobileNet_).labels.back(), "class 6");
        scratch_.write("labels.txt", "a\nb\nc\nd\ne\nf\ng\n");
        QCOMPARE(Networks(MIEN_WEIGHTS, mobileNet_).classifier.value().labels.back(), "g");
    }

    void anotherKindOfModelIsRefusedByTensor() {
        const std::string error =
            errorOf([] { Classifier(MIEN_WEIGHTS "/face_expression_model-weights_manifest.json").network.classes(); });
        MIEN_CONTAINS(error, "face_expression_model-weights_manifest.json");
        MIEN_CONTAINS(error, "\"MobilenetV2/Conv/weights\" is missing");
    }
};

QTEST_APPLESS_MAIN(NetworksTest)
#include "networks_test.moc"
