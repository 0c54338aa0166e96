#include "models/core/workspace.h"

#include <algorithm>
#include <utility>

namespace mien {

FeatureMap::FeatureMap(FeatureMap&& other) noexcept : Tensor(other), owner_(std::exchange(other.owner_, nullptr)) {}

FeatureMap& FeatureMap::operator=(FeatureMap&& other) noexcept {
    FeatureMap taken(std::move(other));
    std::swap<Tensor>(*this, taken);
    std::swap(owner_, taken.owner_);
    return *this;
}

FeatureMap::~FeatureMap() {
    if (owner_)
        owner_->release(data);
}

void FeatureMap::fillWithZeros() const {
    std::fill_n(data, height * rowStride, 0.0F);
}

Workspace::Workspace() : memory_(AlignedFloats::uninitialised(capacityBytes / sizeof(float))) {
    blocks_.reserve(32);
}

FeatureMap Workspace::allocate(Shape shape, int lanes) {
    const int pixelStride = roundUp(shape.channels, lanes);
    const std::size_t floats = static_cast<std::size_t>(shape.height) * shape.width * pixelStride;
    const std::size_t size = (floats / floatsPerCacheLine + 1) * floatsPerCacheLine;

    std::size_t begin = 0;
    std::size_t index = 0;
    for (; index < blocks_.size() && blocks_[index].begin - begin < size; ++index)
        begin = blocks_[index].end;
    if (begin + size > capacityBytes / sizeof(float))
        throw std::length_error("the network needs more than the 32 MiB of a workspace");

    blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(index), {begin, begin + size});
    return {Tensor::strided(memory_.data() + begin, shape, pixelStride), this};
}

void Workspace::release(const float* data) {
    const auto begin = static_cast<std::size_t>(data - memory_.data());
    std::erase_if(blocks_, [begin](const Block& block) { return block.begin == begin; });
}

WorkspacePool::Lease WorkspacePool::lease() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty())
        return {new Workspace, {this}};
    Lease lease(idle_.back().release(), {this});
    idle_.pop_back();
    return lease;
}

void WorkspacePool::Return::operator()(Workspace* workspace) const {
    const std::lock_guard lock(pool->mutex_);
    pool->idle_.emplace_back(workspace);
}

} // namespace mien
