#include "vision/hiding/cover.h"

#include "vision/hiding/cover_fill.h"

namespace mien {
namespace {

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

cv::Rect partInPicture(const cv::Rect2f& bounds, cv::Size picture) {
    const cv::Rect2f inPicture = bounds & cv::Rect2f({}, cv::Size2f(picture));
    return cv::Rect(cv::Point(inPicture.tl()), cv::Point(inPicture.br())) & cv::Rect({}, picture);
}

std::vector<cv::Rect2f> sparedBy(const Cover& cover, const cv::Rect& part, std::span<const Cover> all) {
    std::vector<cv::Rect2f> spared;
    for (const Cover& other : all)
        if (cover.isFace && other.isFace && other.isVisible && other.isSeen && !(other.box & cv::Rect2f(part)).empty())
            spared.push_back(other.box);
    return spared;
}

void paintCover(cv::Mat& result, const cv::Mat& pixels, const Cover& cover, std::span<const Cover> all,
                const CoverStyle& style) {
    const Outline outline(cover, style);
    const cv::Rect part = partInPicture(outline.bounds, pixels.size());
    if (part.empty())
        return;
    std::vector<Outline> hidden;
    for (const Cover& other : all)
        if (!other.isVisible && !(opaqueBoundsOf(other, style) & outline.bounds).empty())
            hidden.emplace_back(other, style);
    const cv::Mat fill = fillFor(pixels, cover, style, part, hidden);
    const std::vector<cv::Rect2f> spared = sparedBy(cover, part, all);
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

void layPicture(cv::Mat& result, const Cover& cover, std::span<const Cover> all, const CoverStyle& style) {
    cv::Rect2f place = opaqueBoundsOf(cover, style);
    if (const Square square = squareAround(place); cover.isFace)
        place = boxAround(square.centre, {square.side, square.side});
    const cv::Rect part = partInPicture(place, result.size());
    if (part.empty())
        return;
    const cv::Mat placed = placedPicture(*style.picture, place, part);
    const std::vector<cv::Rect2f> spared = sparedBy(cover, part, all);
    for (int y = 0; y < part.height; ++y) {
        const auto* from = placed.ptr<uchar>(y);
        auto* to = result.ptr<uchar>(part.y + y, part.x);
        for (int x = 0; x < part.width; ++x, from += 4, to += 3) {
            const auto weight = static_cast<int>(256 * opacityAt(cv::Point(part.x + x, part.y + y), cover, spared));
            for (int channel = 0; channel < 3; ++channel)
                to[channel] = cv::saturate_cast<uchar>(to[channel] +
                                                       (from[channel] - to[channel] * from[3] / 255) * weight / 256);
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
    const cv::Size2f size(std::max(box.width, 0.75F * box.height) * hiding.opaqueWidth,
                          std::max(box.height, 0.75F * box.width) * hiding.opaqueHeight);
    const cv::Rect2f face = boxAround(centreOf(box) - cv::Point2f(0, hiding.lift * scale * box.height), size * scale);
    if (!style.coversHeads)
        return face;
    // A cover is round, so it must be larger than the two boxes together to hold all of the face's own cover.
    const cv::Rect2f head = cover.head.around(box);
    const cv::Rect2f both = face | boxAround(centreOf(head), head.size() * scale);
    return boxAround(centreOf(both), both.size() * hiding.headGrowth);
}

cv::Mat covered(const cv::Mat& pixels, std::span<const Cover> covers, const CoverStyle& style) {
    cv::Mat result = pixels.clone();
    for (const Cover& cover : covers)
        if (!cover.isVisible)
            paintCover(result, pixels, cover, covers, style);
    for (const Cover& cover : covers)
        if (!cover.isVisible && style.fill == CoverStyle::Fill::Picture && style.picture)
            layPicture(result, cover, covers, style);
    return result;
}

void repeatAcrossSeam(std::vector<Cover>& covers, int width) {
    const auto turn = static_cast<float>(width);
    for (std::size_t index = 0, count = covers.size(); index < count; ++index) {
        // Far enough for the largest cover of a whole head.
        const cv::Rect2f box = covers[index].box;
        const float reach = covers[index].isFace ? 4 * squareAround(box).side : 0;
        for (const float shift : {turn, -turn})
            if (box.width < turn && box.x - reach + shift < turn && box.br().x + reach + shift > 0)
                covers.emplace_back(Cover(covers[index])).box.x += shift;
    }
}

} // namespace mien
