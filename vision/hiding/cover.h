#pragma once

#include "vision/hiding/head_margins.h"

#include <array>
#include <memory>
#include <span>
#include <string>

namespace mien {

/// Premultiplied BGRA pixels, and their halvings.
using CoverPicture = std::vector<cv::Mat>;

std::shared_ptr<const CoverPicture> coverPictureOf(const cv::Mat& pixels);

struct CoverStyle {
    enum class Fill { Blur, Pixelate, Solid, Picture };
    /// In the order of the fills, as plans and the command line spell them.
    static constexpr std::array<const char*, 4> fillNames{"blur", "pixelate", "solid", "picture"};
    static constexpr int leastSize = 90;
    static constexpr int mostSize = 200;

    Fill fill = Fill::Blur;
    int size = 100;           ///< of a face's cover, in percent
    bool coversHeads = false; ///< whole, and from any side

    /// For `Fill::Picture`: the name of one of Mien's own, or a file's absolute path.
    std::string pictureName = "smile";
    std::shared_ptr<const CoverPicture> picture = {}; ///< it is laid over a blur, so without it there is only that

    bool operator==(const CoverStyle&) const = default;
};

/// One face or area in one frame.
struct Cover {
    cv::Rect2f box;
    bool isFace = true;     ///< covered with its hair and chin; any other box is covered as it is
    bool isSeen = true;     ///< detected in this very frame
    bool isVisible = false; ///< not covered; while `isSeen`, other faces' covers leave it clear
    int track = 0;
    HeadMargins head = {};
};

/// The bounds of what a cover makes opaque.
cv::Rect2f opaqueBoundsOf(const Cover& cover, const CoverStyle& style);

/// A copy of the BGR picture with the covers painted on. A cover keeps only six mean colours of what it hides.
cv::Mat covered(const cv::Mat& pixels, std::span<const Cover> covers, const CoverStyle& style);

/// For a 360° picture: adds a copy at the other side for each cover that may reach over the left or right edge.
void repeatAcrossSeam(std::vector<Cover>& covers, int width);

} // namespace mien
