#include "vision/recognition/likeness_table.h"

#include "models/core/kernels.h"

namespace mien {

void LikenessTable::add(const Likeness& likeness) {
    width_ = likeness.values.size();
    if (size() % rowsPerBlock == 0)
        blocks_.emplace_back().reserve(size() == 0 ? 0 : rowsPerBlock * width_);
    std::vector<std::int8_t>& block = blocks_.back();
    block.resize(block.size() + width_);
    const double step = cv::norm(likeness.values, cv::NORM_INF) / 127;
    cv::Mat(likeness.values)
        .convertTo(cv::Mat(static_cast<int>(width_), 1, CV_8S, &block[block.size() - width_]), CV_8S, 1 / step);
    steps_.push_back(static_cast<float>(step));
    biases_.push_back(likeness.bias);
}

Likeness LikenessTable::row(std::size_t index) const {
    const std::span bytes = std::span(blocks_.at(index / rowsPerBlock)).subspan(index % rowsPerBlock * width_, width_);
    Likeness likeness{{bytes.begin(), bytes.end()}, biases_[index]};
    for (float& value : likeness.values)
        value *= steps_[index];
    return likeness;
}

std::vector<float> LikenessTable::marginsWith(const Likeness& face) const {
    require(face.values.size() == width_ || size() == 0, "likenesses of two models don't compare");
    const auto step = static_cast<float>(cv::norm(face.values)) / quantisedLength;
    std::vector<std::int16_t> integers;
    cv::Mat(face.values).convertTo(integers, CV_16S, 1 / step);
    std::vector<float> margins(size());
    for (std::size_t block = 0; block < blocks_.size(); ++block)
        bestKernels().byteProducts(blocks_[block].data(), static_cast<int>(blocks_[block].size() / width_),
                                   static_cast<int>(width_), integers.data(), &margins[block * rowsPerBlock]);
    for (std::size_t row = 0; row < size(); ++row)
        margins[row] = margins[row] * step * steps_[row] + biases_[row] + face.bias;
    return margins;
}

} // namespace mien
