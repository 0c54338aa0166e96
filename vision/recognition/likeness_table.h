#pragma once

#include "vision/recognition/likeness.h"

namespace mien {

/// Many likenesses at a byte for each value, since reading them sets the time of a match. That moves a margin by
/// some thousandths. They are in blocks, so that a large table is never copied as it grows.
class LikenessTable {
public:
    void add(const Likeness& likeness);

    std::size_t size() const { return biases_.size(); }
    Likeness row(std::size_t index) const;
    /// One for each row.
    std::vector<float> marginsWith(const Likeness& face) const;

private:
    static constexpr std::size_t rowsPerBlock = 512;

    std::size_t width_ = 0;
    std::vector<std::vector<std::int8_t>> blocks_;
    std::vector<float> steps_; ///< for each row, what one unit of its bytes is worth
    std::vector<float> biases_;
};

} // namespace mien
