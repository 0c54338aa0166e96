#include "models/tfjs/labels.h"
#include "models/tfjs/weights.h"
#include "tests/support/testing.h"

#include <random>

using namespace mien;
using namespace mien::test;

namespace {

template <typename Value>
std::string bytesOf(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

// Raw string literals would stop moc from finding the class below.
std::string withDoubleQuotes(std::string text) {
    std::replace(text.begin(), text.end(), '\'', '"');
    return text;
}

std::string manifest(const std::string& paths, const std::string& tensors) {
    return withDoubleQuotes("[{'paths': [" + paths + "], 'weights': [" + tensors + "]}]");
}

const std::string twoFloats = "{'name': 'w', 'shape': [2], 'dtype': 'float32'}";

const std::string everyStorage =
    "{'name': 'bytes', 'shape': [3], 'dtype': 'float32', 'quantization': {'dtype': 'uint8', 'scale': 0.5, 'min': -1}},"
    "{'name': 'words', 'shape': [1, 2], 'quantization': {'dtype': 'uint16', 'scale': 2, 'min': 1}},"
    "{'name': 'step', 'shape': [], 'dtype': 'int32'},"
    "{'name': 'halves', 'shape': [4], 'quantization': {'dtype': 'float16'}}," +
    twoFloats;

std::string everyStorageBytes() {
    return bytesOf<std::uint8_t>({0, 2, 255}) + bytesOf<std::uint16_t>({0, 40000}) + bytesOf<int>({7}) +
           bytesOf<std::uint16_t>({0x3C00, 0xC100, 0x0001, 0x7BFF}) + bytesOf<float>({1.5F, -3});
}

} // namespace

class LoaderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aHalfFloatThatIsNoNumberIsRefused() {
        for (const std::uint16_t bits : {0x7C00, 0xFC00, 0x7E01}) {
            const Scratch folder;
            folder.write("a", bytesOf<std::uint16_t>({bits}));
            const Weights weights(folder.write(
                "m.json", manifest("'a'", "{'name': 'h', 'shape': [1], 'quantization': {'dtype': 'float16'}}")));
            MIEN_CONTAINS(errorOf([&] { weights.values("h", {1}); }), "infinity or NaN");
        }
    }

    void everyStorageIsReadWhereverTheShardsDivide() {
        const std::string bytes = everyStorageBytes();
        for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
            const Scratch folder;
            folder.write("a", bytes.substr(0, cut));
            folder.write("below/b.bin", bytes.substr(cut));
            const Weights weights(folder.write("m.json", manifest("'a', 'below/b.bin'", everyStorage)));
            QCOMPARE(weights.values("bytes", {3}), (std::vector<float>{-1, 0, 126.5F}));
            QCOMPARE(weights.values("words", {1, 2}), (std::vector<float>{1, 80001}));
            QCOMPARE(weights.values("halves", {4}), (std::vector<float>{1, -2.5F, 0x1p-24F, 65504}));
            QCOMPARE(weights.values("w", {2}), (std::vector<float>{1.5F, -3}));
        }
    }

    void aLayersModelWithSeveralGroupsIsRead() {
        const Scratch folder;
        folder.write("a", bytesOf<float>({1, 2}));
        folder.write("b", bytesOf<float>({3}));
        const Weights weights(folder.write(
            "model.json",
            "\xEF\xBB\xBF" +
                withDoubleQuotes("{'format': 'layers-model',\r\n'weightsManifest': [{'paths': ['a'], 'weights': [" +
                                 twoFloats + "]}, {'paths': ['b'], 'weights': [{'name': 'v', 'shape': [1]}]}]}")));
        QCOMPARE(weights.names(), (std::vector<std::string>{"v", "w"}));
        QCOMPARE(weights.values("v", {1}), std::vector<float>{3});
    }

    void faultsNameTheFileAndTheTensor_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const std::string& paths, const std::string& tensors, const char* cause) {
            QTest::newRow(name) << toQString(manifest(paths, tensors)) << cause;
        };
        row("missing", "'eight'", "{'name': 'other', 'shape': [2]}", "is missing");
        row("wrong shape", "'eight'", "{'name': 'w', 'shape': [1, 2]}", "[1,2], not [2]");
        row("short shard", "'four'", twoFloats, "4 bytes too short");
        row("long shard", "'four', 'eight'", twoFloats, "4 bytes longer");
        row("absent shard", "'absent'", twoFloats, "\"absent\"");
        row("folder as shard", "'.'", twoFloats, "can't be read");
        row("parent path", "'../outside'", twoFloats, "outside the model's folder");
        row("roundabout path", "'x/../../outside'", twoFloats, "outside the model's folder");
        row("absolute path", "'OUTSIDE'", twoFloats, "outside the model's folder");
        row("link", "'link'", twoFloats, "outside the model's folder");
        row("negative side", "'eight'", "{'name': 'w', 'shape': [-2]}", "whole numbers");
        row("vast", "'eight'", "{'name': 'w', 'shape': [65536, 65536, 65536, 65536]}", "limit");
        row("unknown type", "'eight'", "{'name': 'w', 'shape': [2], 'dtype': 'string'}", "not supported");
        row("integers", "'eight'", "{'name': 'w', 'shape': [2], 'dtype': 'int32'}", "floating-point");
        row("no scale", "'eight'", "{'name': 'w', 'shape': [2], 'quantization': {'dtype': 'uint8'}}", "scale");
        row("twice", "'eight', 'eight'", twoFloats + "," + twoFloats, "twice");
        row("NaN", "'four', 'nan'", twoFloats, "NaN");
    }

    void faultsNameTheFileAndTheTensor() {
        QFETCH(QString, text);
        QFETCH(QString, cause);
        const Scratch scratch;
        const std::filesystem::path outside = scratch.write("outside", bytesOf<float>({1, 2}));
        scratch.write("model/four", bytesOf<float>({1}));
        scratch.write("model/eight", bytesOf<float>({1, 2}));
        scratch.write("model/nan", bytesOf<float>({NAN}));
        std::filesystem::create_symlink(outside, scratch / "model/link");
        const auto file = scratch.write("model/m.json", text.replace("OUTSIDE", outside.c_str()).toStdString());

        const std::string error = errorOf([&] { Weights(file).values("w", {2}); });
        MIEN_CONTAINS(error, file.string());
        MIEN_CONTAINS(error, "tensor \"w\"");
        MIEN_CONTAINS(error, cause);
    }

    void whatIsNoManifestIsRefused() {
        const Scratch folder;
        for (const char* text : {"", "hello", "42", "{}", "[1]", "[{}]"})
            MIEN_CONTAINS(errorOf([&] { Weights(folder.write("m.json", text)).names(); }),
                          "m.json: not a TensorFlow.js model");
        MIEN_CONTAINS(errorOf([&] { Weights(folder.write("m.json", std::string(9999, '['))).names(); }), "64 levels");
        std::string many = "[";
        for (int value = 0; value < 1'000'000; ++value)
            many += "{},";
        MIEN_CONTAINS(errorOf([&] { Weights(folder.write("m.json", many + "{}]")).names(); }), "a million values");
        MIEN_CONTAINS(errorOf([&] { Weights(folder / "absent.json").names(); }), "absent.json: No such file");
    }

    void aDamagedManifestLoadsOrThrowsModelError() {
        const Scratch folder;
        folder.write("a", everyStorageBytes());
        const std::string whole = manifest("'a'", everyStorage);
        const std::string_view letters = "0123456789[]{}\",:-e. ";
        std::mt19937 random(1);
        int refused = 0;
        constexpr int rounds = 1500;
        for (int round = 0; round < rounds; ++round) {
            std::string text = whole;
            text[random() % text.size()] = letters[random() % letters.size()];
            try {
                const Weights weights(folder.write("m.json", text));
                QCOMPARE(weights.values("w", {2}).size(), 2U);
            } catch (const ModelError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 0 && refused < rounds);
    }

    void labelsAreReadAsEditorsSaveThem() {
        const Scratch folder;
        for (const char* text : {"calm\nvery glad\n", "calm\r\nvery glad",
                                 "\xEF\xBB\xBF"
                                 "calm\rvery glad\r",
                                 "\n calm \t\n\nvery glad \n\n"})
            QCOMPARE(readLabels(folder.write("labels.txt", text), 2), (std::vector<std::string>{"calm", "very glad"}));
    }

    void unusableLabelsAreRefused() {
        const Scratch folder;
        const auto errorFor = [&](std::string_view text) {
            return errorOf([&] { readLabels(folder.write("l", text), 2); });
        };
        MIEN_CONTAINS(errorFor("a\nb\nc"), "has 3 names, but the model has 2");
        MIEN_CONTAINS(errorFor("a\na"), "twice");
        MIEN_CONTAINS(errorFor("caf\xE9\nb"), "UTF-8");
        MIEN_CONTAINS(errorFor({"a\0\n\0b\0", 6}), "UTF-8");
    }
};

QTEST_APPLESS_MAIN(LoaderTest)
#include "loader_test.moc"
