// The layouts in which people export a MobileNetV2.
#include "models/networks.h"
#include "tests/support/seeded_mobilenet.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

#include <nlohmann/json.hpp>

using namespace mien;
using namespace mien::test;
using nlohmann::json;

namespace {

json kerasLayer(const std::string& kind, const std::string& name, json config = json::object()) {
    config["name"] = name;
    return {{"class_name", kind}, {"config", config}};
}

/// The seeded model under Keras's names, with its two last layers as Dense ones.
json asKeras(const std::filesystem::path& hubModel) {
    const std::vector<std::pair<const char*, const char*>> renames{{"^MobilenetV2/", ""},
                                                                   {"^Logits/.*/weights", "wide/kernel"},
                                                                   {"^Logits/.*/biases", "wide/bias"},
                                                                   {"^Conv/weights", "Conv1/kernel"},
                                                                   {"^Conv/BatchNorm", "bn_Conv1"},
                                                                   {"^Conv_1/BatchNorm", "Conv_1_bn"},
                                                                   {"^expanded_conv_(\\d+)/", "block_\\1_"},
                                                                   {"^expanded_conv/", "expanded_conv_"},
                                                                   {"/BatchNorm", "_BN"},
                                                                   {"depthwise_weights", "depthwise_kernel"},
                                                                   {"/weights", "/kernel"}};
    json model = json::parse(readFile(hubModel));
    for (json& tensor : model["weightsManifest"][0]["weights"]) {
        QString name = toQString(tensor["name"].get<std::string>());
        for (const auto& [from, to] : renames)
            name.replace(QRegularExpression(from), to);
        tensor["name"] = name.toStdString();
        if (name == "wide/kernel")
            tensor["shape"] = {tensor["shape"][2], tensor["shape"][3]};
    }
    const json body = {kerasLayer("InputLayer", "input", {{"batch_input_shape", {nullptr, 224, 224, 3}}}),
                       kerasLayer("Conv2D", "Conv1"), kerasLayer("ReLU", "out_relu")};
    model["modelTopology"] =
        kerasLayer("Sequential", "all",
                   {{"layers",
                     {kerasLayer("Model", "body", {{"layers", body}}), kerasLayer("GlobalAveragePooling2D", "pool"),
                      kerasLayer("Dense", "wide"), kerasLayer("Dropout", "drop"),
                      kerasLayer("Dense", "dense_1", {{"activation", "softmax"}})}}});
    return model;
}

std::vector<float> logitsOf(const std::filesystem::path& model) {
    Workspace workspace;
    const FeatureMap picture = workspace.allocate(MobileNetV2::format.shape());
    for (int i = 0; i < 224 * 224 * 3; ++i)
        picture.data[i] = static_cast<float>(noise(i));
    const FeatureMap logits = Classifier(model, bestKernels(Precision::Float)).network.forward(picture, workspace);
    return {logits.data, logits.data + logits.channels};
}

} // namespace

class ClassifierTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::filesystem::path hub_ = writeSeededMobileNet(scratch_.path());

    std::filesystem::path edited(const std::function<void(json& layers)>& edit) const {
        json model = asKeras(hub_);
        edit(model["modelTopology"]["config"]["layers"]);
        return scratch_.write("keras.json", model.dump());
    }

private Q_SLOTS:
    void kerasNamesGiveWhatTheHubsGive() {
        const std::vector<float> expected = logitsOf(hub_);
        QCOMPARE(logitsOf(edited([](json&) {})), expected);
        QVERIFY(logitsOf(edited([](json& layers) { layers[2]["config"]["activation"] = "relu"; })) != expected);
        QVERIFY(logitsOf(edited([](json& layers) { layers[4]["config"]["use_bias"] = false; })) != expected);
    }

    void oneSigmoidOutputIsTwoClasses() {
        json model = json::parse(readFile(edited([](json& layers) {
            layers[4] = kerasLayer("Dense", "yes", {{"activation", "sigmoid"}});
        })));
        std::vector<float> values(1002);
        values.back() = 2;
        scratch_.write("yes.bin", {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
        model["weightsManifest"].push_back(json::parse(R"({"paths": ["yes.bin"], "weights": [
            {"name": "yes/kernel", "shape": [1001, 1]}, {"name": "yes/bias", "shape": [1]}]})"));
        QCOMPARE(logitsOf(scratch_.write("binary.json", model.dump())), (std::vector<float>{0, 2}));
    }

    void aLayerThatWouldChangeTheResultIsRefusedByName() {
        const std::vector<std::pair<std::function<void(json&)>, const char*>> cases{
            {[](json& layers) { layers[3] = kerasLayer("BatchNormalization", "late"); }, "\"late\" is a BatchNorm"},
            {[](json& layers) { layers[1] = kerasLayer("GlobalMaxPooling2D", "max"); }, "\"max\" is a GlobalMax"},
            {[](json& layers) { layers.insert(layers.begin(), kerasLayer("Rescaling", "first")); }, "is a Rescaling"},
            {[](json& layers) { layers[2]["config"]["activation"] = "tanh"; }, "\"wide\" ends in tanh"},
            {[](json& layers) { layers[4]["config"]["activation"] = "sigmoid"; }, "ends in sigmoid"},
            {[](json& layers) { layers[0]["config"]["layers"][0]["config"]["batch_input_shape"][1] = 96; },
             "96 pixels"}};
        for (const auto& one : cases)
            MIEN_CONTAINS(errorOf([&] { logitsOf(edited(one.first)); }), one.second);
    }

    void teachableMachinesMetadataNamesTheClasses() {
        scratch_.write("metadata.json", "\xEF\xBB\xBF"
                                        R"({"labels": ["a", "b", "c", "d", "e", "f", "No mask"]})");
        QCOMPARE(Classifier(hub_).labels.back(), "No mask");
        scratch_.write("metadata.json", R"({"labels": ["a"]})");
        MIEN_CONTAINS(errorOf([&] { Classifier{hub_}; }), "metadata.json: has 1 names");
    }
};

QTEST_APPLESS_MAIN(ClassifierTest)
#include "classifier_test.moc"
