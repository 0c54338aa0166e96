#pragma once

#include <opencv2/core.hpp>

#include <array>
#include <span>

namespace mien {

struct CoverStyle {
    enum class Fill { Blur, Pixelate, Solid };
    /// In the order of the fills, as plans and the command line spell them.
    static constexpr std::array<const char*, 3> fillNames{"blur", "pixelate", "solid"};
    static constexpr int leastSize = 90;
    static constexpr int mostSize = 200;

    Fill fill = Fill::Blur;
    int size = 100; ///< of a face's cover, in percent

    bool operator==(const CoverStyle&) const = default;
};

/// One face or area in one frame.
struct Cover {
    cv::Rect2f box;
    bool isFace = true;     ///< covered with its hair and chin; any other box is covered as it is
    bool isSeen = true;     ///< detected in this very frame
    bool isVisible = false; ///< not covered; while `isSeen`, other faces' covers leave it clear
    int track = 0;
};

/// The bounds of what a cover makes opaque.
cv::Rect2f opaqueBoundsOf(const Cover& cover, const CoverStyle& style);

/// A copy of the BGR picture with the covers painted on. A cover keeps only six mean colours of what it hides.
cv::Mat covered(const cv::Mat& pixels, std::span<const Cover> covers, const CoverStyle& style);

} // namespace mien
