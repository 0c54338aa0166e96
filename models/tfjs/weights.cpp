#include "models/tfjs/weights.h"

#include <hwy/highway.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>

namespace mien {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "shards are little-endian, and are read in place");

std::string describe(const std::vector<int>& shape) {
    return json(shape).dump();
}

std::string tensorCalled(const std::string& name) {
    return "tensor \"" + name + "\"";
}

HWY_ATTR float fromFloat16(hwy::float16_t stored) {
    namespace hn = hwy::HWY_NAMESPACE;
    const float value =
        hn::GetLane(hn::PromoteTo(hn::CappedTag<float, 1>(), hn::LoadU(hn::CappedTag<hwy::float16_t, 1>(), &stored)));
    // Where the CPU can't convert, Highway takes infinity and NaN for numbers above the largest half float.
    return std::abs(value) <= 65504 ? value : INFINITY;
}

template <typename Stored, typename Convert>
std::vector<float> decode(const std::uint8_t* bytes, std::size_t count, Convert convert) {
    std::vector<float> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        Stored stored;
        std::memcpy(&stored, bytes + i * sizeof(Stored), sizeof(Stored));
        values[i] = convert(stored);
    }
    return values;
}

/// Scans a manifest without storing it, and stops at a limit or a syntax error.
struct ManifestLimits final : json::json_sax_t {
    static constexpr int mostValues = 1'000'000;

    int depth = 0;
    int values = 0;

    bool count() { return ++values <= mostValues; }
    bool null() override { return count(); }
    bool boolean(bool) override { return count(); }
    bool number_integer(number_integer_t) override { return count(); }
    bool number_unsigned(number_unsigned_t) override { return count(); }
    bool number_float(number_float_t, const string_t&) override { return count(); }
    bool string(string_t&) override { return count(); }
    bool binary(binary_t&) override { return count(); }
    bool key(string_t&) override { return true; }
    bool start_array(std::size_t) override { return ++depth <= Weights::deepestNesting && count(); }
    bool start_object(std::size_t size) override { return start_array(size); }
    bool end_array() override { return --depth >= 0; }
    bool end_object() override { return end_array(); }
    bool parse_error(std::size_t, const std::string&, const json::exception&) override { return false; }
};

} // namespace

class Weights::Parser {
public:
    explicit Parser(Weights& weights) : weights_(weights) {}

    void parse() {
        try {
            const json document = readManifest();
            const json& groups = document.is_object() ? document.at("weightsManifest") : document;
            if (!groups.is_array())
                fail("not a TensorFlow.js model: it has no list of weight groups");
            for (const json& group : groups)
                readGroup(group);
            if (const auto topology = document.find("modelTopology");
                topology != document.end() && topology->is_object())
                readLayers(topology->contains("model_config") ? topology->at("model_config") : *topology);
        } catch (const json::exception& error) {
            const std::string what = error.what();
            fail("not a TensorFlow.js model: " + subject_ + what.substr(what.find("] ") + 2));
        }
    }

private:
    [[noreturn]] void fail(const std::string& problem) const { throw ModelError(weights_.file_, problem); }

    json readManifest() const {
        std::error_code error;
        const std::uintmax_t size = fs::file_size(weights_.file_, error);
        if (error)
            fail(error.message());
        if (size > largestManifestBytes)
            fail("the manifest is larger than the limit of 16 MiB");
        std::ifstream stream(weights_.file_, std::ios::binary);
        if (!stream)
            fail("can't be opened for reading");
        // The parser's own callback could check this, but takes quadratic time.
        ManifestLimits limits;
        json::sax_parse(stream, &limits);
        if (limits.depth > deepestNesting)
            fail("the manifest nests deeper than the limit of 64 levels");
        if (limits.values > ManifestLimits::mostValues)
            fail("the manifest has more than the limit of a million values");
        stream.clear();
        return json::parse(stream.seekg(0));
    }

    void readLayers(const json& layer) {
        if (!layer.contains("config"))
            return;
        const json& config = layer.at("config");
        if (config.is_array() || config.contains("layers")) {
            for (const json& inner : config.is_array() ? config : config.at("layers"))
                readLayers(inner);
            return;
        }
        const json input = config.value("batch_input_shape", config.value("batch_shape", json()));
        const json activation = config.value("activation", json("linear"));
        weights_.layers_.push_back({layer.value("class_name", ""), config.value("name", ""),
                                    activation.is_string() ? activation.get<std::string>() : "a function of its own",
                                    config.value("use_bias", true),
                                    input.size() == 4 && input[1].is_number() ? input[1].get<int>() : 0});
    }

    void readGroup(const json& group) {
        std::map<std::size_t, std::string> namesByEnd;
        std::size_t end = weights_.bytes_.size();
        for (const json& spec : group.at("weights").get_ref<const json::array_t&>()) {
            const auto name = spec.at("name").get<std::string>();
            subject_ = tensorCalled(name) + ": ";
            end = readEntry(name, spec, end);
            namesByEnd.emplace(end, name);
            subject_.clear();
        }

        const auto firstUnread = [&] {
            const auto unread = namesByEnd.upper_bound(weights_.bytes_.size());
            return unread == namesByEnd.end() ? std::string("no tensor") : tensorCalled(unread->second);
        };
        std::string shards;
        for (const auto& shard : group.at("paths").get<std::vector<std::string>>()) {
            appendShard(shard, end, firstUnread());
            shards += (shards.empty() ? "\"" : ", \"") + shard + '"';
        }
        if (weights_.bytes_.size() < end)
            fail("the shards (" + shards + ") are " + std::to_string(end - weights_.bytes_.size()) +
                 " bytes too short, and end before " + firstUnread() + " does");
    }

    /// Returns where the tensor's bytes end.
    std::size_t readEntry(const std::string& name, const json& spec, std::size_t offset) {
        Entry entry;
        entry.offset = offset;
        for (const json& side : spec.at("shape").get_ref<const json::array_t&>()) {
            if (!side.is_number_unsigned())
                fail(subject_ + "its shape must be a list of whole numbers");
            if (side.get<std::uint64_t>() > largestModelBytes / std::max<std::size_t>(entry.count, 1))
                fail(subject_ + "it is larger than the limit of 512 MiB");
            entry.shape.push_back(side.get<int>());
            entry.count *= entry.shape.back();
        }

        static const std::map<std::string, std::pair<Storage, std::size_t>> types{
            {"float32", {Storage::Float32, 4}}, {"float16", {Storage::Float16, 2}}, {"uint8", {Storage::Uint8, 1}},
            {"uint16", {Storage::Uint16, 2}},   {"int32", {Storage::Other, 4}},     {"bool", {Storage::Other, 1}}};
        const json& stored = spec.contains("quantization") ? spec.at("quantization") : spec;
        const std::string typeName = stored.value("dtype", "float32");
        const auto type = types.find(typeName);
        if (type == types.end())
            fail(subject_ + "its type \"" + typeName + "\" is not supported");
        entry.storage = type->second.first;
        if (entry.storage == Storage::Uint8 || entry.storage == Storage::Uint16) {
            entry.scale = stored.at("scale").get<double>();
            entry.minimum = stored.at("min").get<double>();
        }

        const std::size_t end = offset + entry.count * type->second.second;
        if (end > largestModelBytes)
            fail(subject_ + "it takes the model beyond the limit of 512 MiB");
        if (!weights_.tensors_.emplace(name, std::move(entry)).second)
            fail(subject_ + "it is listed twice");
        return end;
    }

    void appendShard(const std::string& name, std::size_t groupEnd, const std::string& firstTensor) {
        const std::string subject = "shard \"" + name + "\" (with " + firstTensor + ") ";
        std::error_code error;
        // The manifest's own link is followed first, so that a folder of links to a model's files works.
        const fs::path folder = fs::canonical(weights_.file_, error).parent_path();
        const fs::path shard = fs::weakly_canonical(folder / name, error);
        const fs::path within = shard.lexically_relative(folder);
        if (!error && (within.empty() || *within.begin() == ".."))
            fail(subject + "lies outside the model's folder");
        const std::uintmax_t size = error ? 0 : fs::file_size(shard, error);
        if (error)
            fail(subject + "can't be read: " + error.message());

        std::vector<std::uint8_t>& bytes = weights_.bytes_;
        const std::size_t begin = bytes.size();
        if (size > groupEnd - begin)
            fail(subject + "is " + std::to_string(size - (groupEnd - begin)) + " bytes longer than its tensors");
        bytes.resize(begin + size);
        std::ifstream stream(shard, std::ios::binary);
        if (!stream.read(reinterpret_cast<char*>(bytes.data() + begin), static_cast<std::streamsize>(size)))
            fail(subject + "can't be read");
    }

    Weights& weights_;
    std::string subject_; ///< the tensor being read, as the start of a message
};

Weights::Weights(fs::path manifest) : file_(std::move(manifest)) {
    Parser(*this).parse();
}

std::vector<std::string> Weights::names() const {
    std::vector<std::string> names;
    names.reserve(tensors_.size());
    for (const auto& [name, entry] : tensors_)
        names.push_back(name);
    return names;
}

const Weights::Entry& Weights::entry(const std::string& name) const {
    const auto found = tensors_.find(name);
    if (found == tensors_.end())
        throw ModelError(file_, tensorCalled(name) + " is missing");
    return found->second;
}

const std::vector<int>& Weights::shape(const std::string& name, std::size_t rank) const {
    const Entry& tensor = entry(name);
    if (tensor.shape.size() != rank || tensor.count == 0)
        throw ModelError(file_, tensorCalled(name) + " has the shape " + describe(tensor.shape) + ", but needs " +
                                    std::to_string(rank) + " dimensions, none of them empty");
    return tensor.shape;
}

std::vector<float> Weights::values(const std::string& name, const std::vector<int>& shape) const {
    const Entry& tensor = entry(name);
    if (tensor.shape != shape)
        throw ModelError(file_,
                         tensorCalled(name) + " has the shape " + describe(tensor.shape) + ", not " + describe(shape));

    const std::uint8_t* bytes = bytes_.data() + tensor.offset;
    const auto dequantise = [scale = tensor.scale, minimum = tensor.minimum](int stored) {
        return static_cast<float>(stored * scale + minimum);
    };
    std::vector<float> values;
    switch (tensor.storage) {
    case Storage::Float32:
        values = decode<float>(bytes, tensor.count, [](float stored) { return stored; });
        break;
    case Storage::Float16:
        values = decode<hwy::float16_t>(bytes, tensor.count, fromFloat16);
        break;
    case Storage::Uint8:
        values = decode<std::uint8_t>(bytes, tensor.count, dequantise);
        break;
    case Storage::Uint16:
        values = decode<std::uint16_t>(bytes, tensor.count, dequantise);
        break;
    case Storage::Other:
        throw ModelError(file_, tensorCalled(name) + " doesn't hold floating-point numbers");
    }
    if (std::count_if(values.begin(), values.end(), [](float value) { return !std::isfinite(value); }) > 0)
        throw ModelError(file_, tensorCalled(name) + " holds an infinity or NaN");
    return values;
}

} // namespace mien
