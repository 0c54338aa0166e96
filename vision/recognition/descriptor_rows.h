#pragma once

#include "vision/faces/descriptor.h"

#include <span>

namespace mien {

/// The values of one model's descriptors, in blocks, so that a large gallery is never copied as it grows.
class DescriptorRows {
public:
    void add(const Descriptor& descriptor) {
        size_ = descriptor.values().size();
        if (blocks_.empty() || blocks_.back().size() == rowsPerBlock * size_) {
            blocks_.emplace_back();
            if (blocks_.size() > 1)
                blocks_.back().reserve(rowsPerBlock * size_);
        }
        blocks_.back().insert(blocks_.back().end(), descriptor.values().begin(), descriptor.values().end());
    }

    std::span<const float> row(std::size_t index) const {
        return std::span(blocks_.at(index / rowsPerBlock)).subspan(index % rowsPerBlock * size_, size_);
    }

    const std::vector<std::vector<float>>& blocks() const { return blocks_; }

private:
    static constexpr std::size_t rowsPerBlock = 512;

    std::size_t size_ = 0;
    std::vector<std::vector<float>> blocks_;
};

} // namespace mien
