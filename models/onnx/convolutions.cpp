#include "models/onnx/convolutions.h"

#include "models/tfjs/weights.h"

#include <protozero/pbf_reader.hpp>

#include <cstring>
#include <fstream>

namespace mien {
namespace {

// The numbers of the fields of onnx.proto that are read.
constexpr int modelGraph = 7;
constexpr int graphNode = 1;
constexpr int graphInitializer = 5;
constexpr int nodeInput = 1;
constexpr int nodeOperator = 4;
constexpr int tensorDimensions = 1;
constexpr int tensorType = 2;
constexpr int tensorName = 8;
constexpr int tensorBytes = 9;
constexpr int float32Type = 1;

/// The values of one field of a message that are text, bytes or messages.
std::vector<std::string_view> bytesIn(std::string_view message, int field) {
    std::vector<std::string_view> values;
    for (protozero::pbf_reader reader(message.data(), message.size());
         reader.next(field, protozero::pbf_wire_type::length_delimited);) {
        const protozero::data_view view = reader.get_view();
        values.emplace_back(view.data(), view.size());
    }
    return values;
}

std::vector<std::int64_t> numbersIn(std::string_view message, int field) {
    std::vector<std::int64_t> values;
    for (protozero::pbf_reader reader(message.data(), message.size());
         reader.next(field, protozero::pbf_wire_type::varint);)
        values.push_back(reader.get_int64());
    return values;
}

/// The tensor's values, and its dimensions in `shape`.
std::vector<float> floatsOf(std::string_view tensor, std::span<int> shape) {
    const std::vector<std::int64_t> sides = numbersIn(tensor, tensorDimensions);
    const std::string_view bytes = bytesIn(tensor, tensorBytes).at(0);
    require(numbersIn(tensor, tensorType) == std::vector<std::int64_t>{float32Type}, "a tensor is not float32");
    require(sides.size() == shape.size(), "a tensor has the wrong number of dimensions");
    std::size_t count = 1;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        require(sides[i] > 0 && sides[i] <= 4096, "a tensor has an impossible shape");
        count *= shape[i] = static_cast<int>(sides[i]);
    }
    require(bytes.size() == count * sizeof(float), "a tensor's values don't fill its shape");
    std::vector<float> values(count);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

/// ONNX's kernels are outputs x inputs x height x width.
Filter filterOf(std::string_view kernel, std::string_view bias) {
    std::array<int, 4> shape{};
    const std::vector<float> values = floatsOf(kernel, shape);
    const auto [outputs, inputs, height, width] = shape;
    Filter filter{height, width, inputs, outputs, std::vector<float>(values.size())};
    const std::size_t taps = static_cast<std::size_t>(height) * width;
    for (std::size_t i = 0; i < values.size(); ++i)
        filter.weights[(i % taps * inputs + i / taps % inputs) * outputs + i / taps / inputs] = values[i];
    filter.bias = floatsOf(bias, std::span(shape).first(1));
    require(shape[0] == filter.outputs, "a bias is not one for each output");
    return filter;
}

} // namespace

std::vector<Filter> readOnnxConvolutions(const std::filesystem::path& file) {
    std::error_code error;
    if (std::filesystem::file_size(file, error) > (16 << 20))
        throw ModelError(file, error ? error.message() : "is larger than the limit of 16 MiB");
    std::ifstream stream(file, std::ios::binary);
    const std::string model(std::istreambuf_iterator<char>(stream), {});
    try {
        const std::string_view graph = bytesIn(model, modelGraph).at(0);
        std::map<std::string_view, std::string_view> tensors;
        for (const std::string_view tensor : bytesIn(graph, graphInitializer))
            tensors[bytesIn(tensor, tensorName).at(0)] = tensor;
        std::vector<Filter> filters;
        for (const std::string_view node : bytesIn(graph, graphNode))
            if (const auto inputs = bytesIn(node, nodeInput); bytesIn(node, nodeOperator).at(0) == "Conv")
                filters.push_back(filterOf(tensors.at(inputs.at(1)), tensors.at(inputs.at(2))));
        return filters;
    } catch (const std::invalid_argument& fault) {
        throw ModelError(file, fault.what());
    } catch (const std::exception&) {
        throw ModelError(file, "not an ONNX model, or damaged");
    }
}

} // namespace mien
