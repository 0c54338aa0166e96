#pragma once

#include "tests/support/fake_camera.h"

namespace mien::test {

/// With the mode's padding; 0 for a compressed format.
__u32 bytesPerLineOf(const FakeCamera::Mode& mode);

/// A BGR picture as a driver would deliver it, by the layouts in the kernel's documentation.
std::vector<unsigned char> frameOf(const cv::Mat& picture, const FakeCamera::Mode& mode);

} // namespace mien::test
