#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace mien {

/// Floats that start on a cache line. Pages that are never touched take no memory.
class AlignedFloats {
public:
    AlignedFloats() = default;
    static AlignedFloats uninitialised(std::size_t count);
    static AlignedFloats zeros(std::size_t count);

    float* data() const { return data_.get(); }

private:
    struct Free {
        void operator()(float* data) const { std::free(data); }
    };
    std::unique_ptr<float, Free> data_;
};

} // namespace mien
