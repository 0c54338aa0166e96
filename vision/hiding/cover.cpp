#include "vision/hiding/cover.h"

#include "vision/faces/geometry.h"
#include "vision/hiding/tuning.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

/// The colours of a fill, for the `part` of `whole` that is in the picture.
cv::Mat fillFor(const cv::Mat& pixels, const cv::Rect2f& whole, const cv::Rect& part, CoverStyle::Fill fill) {
    if (fill == CoverStyle::Fill::Solid)
        return cv::Mat::zeros(part.size(), CV_8UC3);
    cv::Mat wash;
    cv::resize(pixels(part), wash, {32, 48}, 0, 0, cv::INTER_NEAREST);
    cv::resize(wash, wash, {2, 3}, 0, 0, cv::INTER_AREA);
    if (fill == CoverStyle::Fill::Blur) {
        cv::resize(wash, wash, {16, 24}, 0, 0, cv::INTER_CUBIC);
        cv::resize(wash, wash, part.size(), 0, 0, cv::INTER_LINEAR);
        return wash;
    }

    // Real pixelation could be matched to its owner, so these blocks are the six colours in a fixed pattern of shades.
    const float block = std::max(std::min(whole.width, whole.height) / 8, std::max(whole.width, whole.height) / 40);
    const auto blocksIn = [=](int length) { return std::max(cvRound(static_cast<float>(length) / block), 1); };
    cv::resize(wash, wash, {blocksIn(part.width), blocksIn(part.height)}, 0, 0, cv::INTER_LINEAR);
    for (int y = 0; y < wash.rows; ++y) {
        cv::RNG shades(y + 7);
        shades.next();
        for (int x = 0; x < wash.cols; ++x)
            wash.at<cv::Vec3b>(y, x) *= shades.uniform(0.88, 1.12);
    }
    cv::resize(wash, wash, part.size(), 0, 0, cv::INTER_NEAREST);
    return wash;
}

/// 0 at the box's centre, and 1 on the ellipse within it.
float radiusIn(const cv::Rect2f& box, cv::Point2f point) {
    const float across = (point.x - box.x) / box.width - 0.5F;
    const float down = (point.y - box.y) / box.height - 0.5F;
    return 2 * std::sqrt(across * across + down * down);
}

float smoothStep(float value) {
    value = std::clamp(value, 0.0F, 1.0F);
    return value * value * (3 - 2 * value);
}

/// Keeps a cover off the `spared` faces. Where a hidden and a visible face overlap, each point goes with the nearer.
float opacityAt(cv::Point2f point, const Cover& own, std::span<const cv::Rect2f> spared) {
    constexpr float fade = 0.15F;
    float opacity = 1;
    for (const cv::Rect2f& face : spared) {
        const float radius = radiusIn(face, point);
        if (radius >= 1 + fade)
            continue;
        const float ownRadius = own.isSeen ? radiusIn(own.box, point) : INFINITY;
        if (ownRadius > std::min(radius, 1.1F))
            opacity = std::min(opacity, smoothStep((radius - 1) / fade));
    }
    return opacity;
}

/// A cover's shape. It is opaque where `across(x) + down(y)` is at most `inner`, and has faded out at `outer`.
class Outline {
public:
    Outline(const Cover& cover, const CoverStyle& style)
        : isFace_(cover.isFace), opaque_(opaqueBoundsOf(cover, style)) {
        const float softness = style.fill == CoverStyle::Fill::Blur ? hiding.softEdge : 0;
        if (isFace_) {
            const float growth = 1 + softness + 2 / opaque_.height;
            bounds = boxAround(centreOf(opaque_), opaque_.size() * growth);
            inner = 1;
            outer = growth * growth * growth;
        } else {
            const float margin = softness * std::min(opaque_.width, opaque_.height) / 2 + 1;
            bounds = boxAround(centreOf(opaque_), opaque_.size() + cv::Size2f(2 * margin, 2 * margin));
            outer = margin * margin;
        }
    }

    float across(float x) const { return measure(x - opaque_.x, opaque_.width); }
    float down(float y) const { return measure(y - opaque_.y, opaque_.height); }

    cv::Rect2f bounds;
    float inner = 0;
    float outer = 0;

private:
    /// A face's cover is a superellipse of degree three: rounder than a box, fuller than an ellipse at temples and jaw.
    float measure(float position, float length) const {
        const float distance = std::abs(position - length / 2);
        return isFace_ ? std::pow(2 * distance / length, 3.0F) : std::pow(std::max(distance - length / 2, 0.0F), 2.0F);
    }

    bool isFace_;
    cv::Rect2f opaque_;
};

void paintCover(cv::Mat& result, const cv::Mat& pixels, const Cover& cover, std::span<const Cover> all,
                const CoverStyle& style) {
    const Outline outline(cover, style);
    const cv::Rect2f inPicture = outline.bounds & cv::Rect2f({}, cv::Size2f(pixels.size()));
    const cv::Rect part = cv::Rect(cv::Point(inPicture.tl()), cv::Point(inPicture.br())) & cv::Rect({}, pixels.size());
    if (part.empty())
        return;
    const cv::Mat fill = fillFor(pixels, outline.bounds, part, style.fill);
    std::vector<cv::Rect2f> spared;
    for (const Cover& other : all)
        if (cover.isFace && other.isFace && other.isVisible && other.isSeen && !(other.box & outline.bounds).empty())
            spared.push_back(other.box);
    const float fading = outline.outer - outline.inner;
    std::vector<float> across(part.width);
    for (int x = 0; x < part.width; ++x)
        across[x] = outline.across(static_cast<float>(part.x + x) + 0.5F);
    for (int y = 0; y < part.height; ++y) {
        const float row = static_cast<float>(part.y + y) + 0.5F;
        const float room = outline.outer - outline.down(row);
        const auto* from = fill.ptr<uchar>(y);
        auto* to = result.ptr<uchar>(part.y + y, part.x);
        for (int x = 0; x < part.width; ++x, from += 3, to += 3) {
            if (across[x] >= room)
                continue;
            const float edge = across[x] > room - fading ? smoothStep((room - across[x]) / fading) : 1;
            const auto weight =
                static_cast<int>(256 * edge * opacityAt({static_cast<float>(part.x + x) + 0.5F, row}, cover, spared));
            for (int channel = 0; channel < 3; ++channel)
                to[channel] = (from[channel] * weight + to[channel] * (256 - weight) + 128) / 256;
        }
    }
}

} // namespace

cv::Rect2f opaqueBoundsOf(const Cover& cover, const CoverStyle& style) {
    if (!cover.isFace)
        return cover.box;
    const cv::Rect2f& box = cover.box;
    const float scale = static_cast<float>(style.size) / 100;
    // A profile's box is narrow, and its head is not.
    const cv::Size2f head(std::max(box.width, 0.75F * box.height) * hiding.opaqueWidth,
                          std::max(box.height, 0.75F * box.width) * hiding.opaqueHeight);
    return boxAround(centreOf(box) - cv::Point2f(0, hiding.lift * scale * box.height), head * scale);
}

cv::Mat covered(const cv::Mat& pixels, std::span<const Cover> covers, const CoverStyle& style) {
    cv::Mat result = pixels.clone();
    for (const Cover& cover : covers)
        if (!cover.isVisible)
            paintCover(result, pixels, cover, covers, style);
    return result;
}

} // namespace mien
