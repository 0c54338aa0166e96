#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace mien {

/// A model file that can't be used. The message names the file, and the tensor if one is at fault.
class ModelError : public std::runtime_error {
public:
    ModelError(const std::filesystem::path& file, const std::string& problem)
        : std::runtime_error(file.string() + ": " + problem) {}
};

struct KerasLayer {
    std::string kind; ///< such as "Dense"
    std::string name;
    std::string activation; ///< "linear" if it has none
    bool hasBias;
    int inputSide; ///< the declared input size in pixels, or 0
};

/// The tensors of a TensorFlow.js weights manifest, layers model or graph model.
class Weights {
public:
    static constexpr std::uintmax_t largestManifestBytes = 16 << 20;
    static constexpr std::uintmax_t largestModelBytes = 512 << 20;
    static constexpr int deepestNesting = 64;

    /// Reads the manifest and its shards, which must lie in or below its folder. Throws ModelError.
    explicit Weights(std::filesystem::path manifest);

    const std::filesystem::path& file() const { return file_; }
    /// The layers of a layers model, in order, with nested models flattened.
    const std::vector<KerasLayer>& layers() const { return layers_; }
    std::vector<std::string> names() const;
    bool contains(const std::string& name) const { return tensors_.contains(name); }

    /// Throws ModelError if there is no such tensor, or it hasn't `rank` dimensions.
    const std::vector<int>& shape(const std::string& name, std::size_t rank) const;

    /// The dequantised values. Throws ModelError unless the tensor exists, has this shape and is finite.
    std::vector<float> values(const std::string& name, const std::vector<int>& shape) const;

private:
    enum class Storage { Float32, Float16, Uint8, Uint16, Other };
    struct Entry {
        std::vector<int> shape;
        std::size_t count = 1;
        Storage storage = Storage::Float32;
        double scale = 1;
        double minimum = 0;
        std::size_t offset = 0;
    };
    class Parser;

    const Entry& entry(const std::string& name) const;

    std::filesystem::path file_;
    std::map<std::string, Entry> tensors_;
    std::vector<KerasLayer> layers_;
    std::vector<std::uint8_t> bytes_;
};

} // namespace mien
