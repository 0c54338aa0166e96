#pragma once

#include "models/core/aligned_floats.h"
#include "models/core/tensor.h"

#include <memory>
#include <mutex>
#include <vector>

namespace mien {

class Workspace;

/// A tensor that owns a block of a workspace. The workspace must outlive it.
class FeatureMap : public Tensor {
public:
    FeatureMap() = default;
    FeatureMap(FeatureMap&& other) noexcept;
    FeatureMap& operator=(FeatureMap&& other) noexcept;
    ~FeatureMap();

    void fillWithZeros() const;

private:
    friend class Workspace;
    FeatureMap(const Tensor& tensor, Workspace* owner) : Tensor(tensor), owner_(owner) {}

    Workspace* owner_ = nullptr;
};

/// The scratch memory of one forward pass at a time. It is reserved once, so a pass never calls the allocator.
/// Freed space is reused lowest address first, which keeps a pass within the cache.
class Workspace {
public:
    static constexpr std::size_t capacityBytes = std::size_t{32} << 20;

    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    /// An uninitialised map with pixels padded to a multiple of `lanes` floats. Throws std::length_error if out of
    /// room.
    FeatureMap allocate(Shape shape, int lanes = 1);

private:
    friend class FeatureMap;
    void release(const float* data);

    struct Block {
        std::size_t begin;
        std::size_t end;
    };
    AlignedFloats memory_;
    std::vector<Block> blocks_; // in address order
};

/// Lends workspaces to any thread. Thread-local scratch would be overwritten when a waiting thread steals a task.
class WorkspacePool {
public:
    struct Return {
        WorkspacePool* pool;
        void operator()(Workspace* workspace) const;
    };
    using Lease = std::unique_ptr<Workspace, Return>;

    Lease lease();

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<Workspace>> idle_;
};

} // namespace mien
