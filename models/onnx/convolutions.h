#pragma once

#include "models/core/filter.h"

#include <filesystem>

namespace mien {

/// The filters of an ONNX model's `Conv` nodes, in their order, with their biases and without activations. They must
/// be float32, in a file of at most 16 MiB. Throws ModelError.
std::vector<Filter> readOnnxConvolutions(const std::filesystem::path& file);

} // namespace mien
