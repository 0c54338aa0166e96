#pragma once

#include <opencv2/core.hpp>

#include <memory>
#include <span>

// Faces are analysed, shown and written in sRGB.
namespace mien {

/// Converts 8-bit BGR, or CMYK in which 0 is full ink, to BGR in sRGB. False, with the pixels as they were, if the
/// ICC profile is damaged or for another kind of pixel.
bool convertByProfile(cv::Mat& pixels, std::span<const unsigned char> profile);

/// Converts from the primaries and transfer curve that videos and HEIF name by their H.273 numbers. HDR's reference
/// white comes out just under white, and what is brighter is rolled off above it.
class SignalColours {
public:
    SignalColours(int primaries, int transfer);

    /// Of 8-bit BGR, in place. Ordinary video is left as it is.
    void convert(cv::Mat& pixels) const;

private:
    std::shared_ptr<void> transform_;
};

/// Lays 8-bit BGR over white, so that nothing is left of the colours beneath erased pixels.
void flatten(cv::Mat& pixels, const cv::Mat& alpha);

/// The BGRA that `flatten` would turn into these pixels.
cv::Mat unflattened(const cv::Mat& pixels, const cv::Mat& alpha);

} // namespace mien
