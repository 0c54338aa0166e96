#pragma once

#include <opencv2/core.hpp>

#include <memory>
#include <span>

// Faces are analysed, shown and written in sRGB.
namespace mien {

/// Converts 8-bit BGR, or CMYK in which 0 is full ink, to BGR in sRGB. Returns false and leaves the pixels unchanged if
/// the ICC profile is damaged or is for another colour space.
bool convertByProfile(cv::Mat& pixels, std::span<const unsigned char> profile);

/// Converts to sRGB from the primaries and transfer curve that videos and HEIF name by their H.273 numbers. HDR is
/// tone-mapped: reference white comes out just under white, and brighter values are compressed above it.
class SignalColours {
public:
    SignalColours(int primaries, int transfer);

    /// Converts 8-bit BGR in place. Leaves SDR video with BT.709 primaries unchanged.
    void convert(cv::Mat& pixels) const;

private:
    std::shared_ptr<void> transform_;
};

/// Lays 8-bit BGR over white, so that nothing is left of the colours beneath erased pixels.
void flatten(cv::Mat& pixels, const cv::Mat& alpha);

/// The BGRA that `flatten` would turn into these pixels.
cv::Mat unflattened(const cv::Mat& pixels, const cv::Mat& alpha);

} // namespace mien
