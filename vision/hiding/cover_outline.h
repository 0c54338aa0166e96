#pragma once

#include "vision/faces/geometry.h"
#include "vision/hiding/cover.h"
#include "vision/hiding/tuning.h"

namespace mien {

/// 0 at the box's centre, and 1 on the ellipse within it.
inline float radiusIn(const cv::Rect2f& box, cv::Point2f point) {
    const float across = (point.x - box.x) / box.width - 0.5F;
    const float down = (point.y - box.y) / box.height - 0.5F;
    return 2 * std::sqrt(across * across + down * down);
}

/// A cover's shape. It is opaque where `across(x) + down(y)` is at most `inner`, and has faded out at `outer`.
class Outline {
public:
    Outline(const Cover& cover, const CoverStyle& style) : opaque(opaqueBoundsOf(cover, style)), isFace_(cover.isFace) {
        const bool isSoft = style.fill == CoverStyle::Fill::Blur || style.fill == CoverStyle::Fill::Picture;
        const float softness = isSoft ? hiding.softEdge : 0;
        if (isFace_) {
            const float growth = 1 + softness + 2 / opaque.height;
            bounds = boxAround(centreOf(opaque), opaque.size() * growth);
            inner = 1;
            outer = growth * growth * growth;
        } else {
            const float margin = softness * std::min(opaque.width, opaque.height) / 2 + 1;
            bounds = boxAround(centreOf(opaque), opaque.size() + cv::Size2f(2 * margin, 2 * margin));
            outer = margin * margin;
        }
    }

    float across(float x) const { return measure(x - opaque.x, opaque.width); }
    float down(float y) const { return measure(y - opaque.y, opaque.height); }

    cv::Rect2f opaque;
    cv::Rect2f bounds;
    float inner = 0;
    float outer = 0;

private:
    /// A face's cover is a superellipse of degree three: rounder than a box, fuller than an ellipse at temples and jaw.
    float measure(float position, float length) const {
        const float distance = std::abs(position - length / 2);
        const float value = isFace_ ? 2 * distance / length : std::max(distance - length / 2, 0.0F);
        return value * value * (isFace_ ? value : 1);
    }

    bool isFace_;
};

} // namespace mien
