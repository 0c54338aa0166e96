#include "vision/hiding/cover_fill.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

constexpr int gridSide = 40;
constexpr int zones = 6;

/// How well each zone of a face holds its colour against the surroundings. The hair must stay, but around the jaw a
/// cover reaches past the head.
constexpr std::array<float, zones> ownWeights{255, 255, 60, 60, 8, 8};

/// A face's zones are its oval and five sectors of the hair, ears and neck around that. A box has two by three.
int zoneOf(cv::Point2f point, const Cover& cover, const cv::Rect2f& opaque) {
    const float across = (point.x - opaque.x) / opaque.width;
    const float down = (point.y - opaque.y) / opaque.height;
    const int side = across < 0.5F ? 0 : 1;
    if (!cover.isFace)
        return 2 * std::clamp(static_cast<int>(3 * down), 0, 2) + side;
    if (radiusIn(cover.box, point) < 1)
        return 0;
    if (down < 0.5F && std::abs(across - 0.5F) < 0.6F * (0.5F - down))
        return 1;
    return (down < 0.6F ? 2 : 4) + side;
}

/// For each cell, the sum of the visible colours near it, and in the fourth channel their weight, from 0 to 255.
cv::Mat_<cv::Vec4f> surroundingsOf(const cv::Mat& grid, const cv::Mat& isHidden) {
    cv::Mat visible;
    cv::cvtColor(grid, visible, cv::COLOR_BGR2BGRA);
    visible.setTo(0, isHidden).convertTo(visible, CV_32F);
    cv::GaussianBlur(visible, visible, {}, gridSide / 10.0);
    return visible;
}

/// A small picture of `part` in which each hidden zone is flat, but takes on the visible colours near its rim. Blurred,
/// it looks like a head out of focus.
cv::Mat flatZones(const cv::Mat& pixels, const Cover& cover, const Outline& own, const cv::Rect& part,
                  std::span<const Outline> hidden) {
    cv::Mat_<cv::Vec3b> grid;
    cv::resize(pixels(part), grid, {gridSide, gridSide}, 0, 0, cv::INTER_NEAREST_EXACT);
    const auto pointOf = [&](int x, int y) {
        const auto along = [](int cell, int length) {
            return static_cast<float>(cell * 2 + 1) * static_cast<float>(length) / (2 * gridSide);
        };
        return cv::Point2f(part.tl()) + cv::Point2f(along(x, part.width), along(y, part.height));
    };
    cv::Mat_<uchar> isHidden = cv::Mat::zeros(grid.size(), CV_8U);
    for (const Outline& outline : hidden) {
        std::array<float, gridSide> across{};
        for (int x = 0; x < gridSide; ++x)
            across[x] = outline.across(pointOf(x, 0).x);
        for (int y = 0; y < gridSide; ++y) {
            // A little beyond the opaque part, since a cell's pixel isn't exactly at its centre.
            const float room = std::lerp(outline.inner, outline.outer, 0.25F) - outline.down(pointOf(0, y).y);
            for (int x = 0; x < gridSide; ++x)
                isHidden(y, x) |= across[x] <= room ? 1 : 0;
        }
    }

    cv::Mat_<uchar> zoneAt(grid.size());
    std::array<cv::Vec3i, zones> sums{};
    std::array<int, zones> counts{};
    for (int y = 0; y < gridSide; ++y) {
        for (int x = 0; x < gridSide; ++x) {
            const int zone = zoneAt(y, x) = zoneOf(pointOf(x, y), cover, own.opaque);
            sums.at(zone) += isHidden(y, x) != 0 ? cv::Vec3i(grid(y, x)) : cv::Vec3i();
            counts.at(zone) += isHidden(y, x);
        }
    }
    const cv::Mat_<cv::Vec4f> surroundings = surroundingsOf(grid, isHidden);
    for (int y = 0; y < gridSide; ++y) {
        for (int x = 0; x < gridSide; ++x) {
            if (isHidden(y, x) == 0)
                continue;
            const int zone = zoneAt(y, x);
            const cv::Vec3f mean = sums.at(zone) / counts.at(zone);
            const cv::Vec4f& near = surroundings(y, x);
            const float ownWeight = cover.isFace ? ownWeights.at(zone) : 255;
            grid(y, x) = (mean * ownWeight + cv::Vec3f(near[0], near[1], near[2]) * 255) / (ownWeight + near[3]);
        }
    }
    return grid;
}

} // namespace

cv::Mat fillFor(const cv::Mat& pixels, const Cover& cover, const CoverStyle& style, const cv::Rect& part,
                std::span<const Outline> hidden) {
    if (style.fill == CoverStyle::Fill::Solid)
        return cv::Mat::zeros(part.size(), CV_8UC3);
    const Outline own(cover, style);
    cv::Mat wash;
    cv::GaussianBlur(flatZones(pixels, cover, own, part, hidden), wash, {}, gridSide / 13.0, 0, cv::BORDER_REPLICATE);
    if (style.fill != CoverStyle::Fill::Pixelate) {
        cv::resize(wash, wash, part.size(), 0, 0, cv::INTER_LINEAR);
        return wash;
    }
    // Real pixelation could be matched to its owner, so these blocks are the wash in a fixed pattern of shades.
    const cv::Size2f whole = own.bounds.size();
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

std::shared_ptr<const CoverPicture> coverPictureOf(const cv::Mat& pixels) {
    CoverPicture levels{pixels};
    while (std::min(levels.back().cols, levels.back().rows) >= 16) {
        cv::Mat half;
        cv::resize(levels.back(), half, levels.back().size() / 2, 0, 0, cv::INTER_AREA);
        levels.push_back(half);
    }
    return std::make_shared<const CoverPicture>(std::move(levels));
}

cv::Mat placedPicture(const CoverPicture& picture, const cv::Rect2f& place, const cv::Rect& part) {
    const auto scaleOf = [&](const cv::Mat& level) {
        return std::min(place.width / static_cast<float>(level.cols), place.height / static_cast<float>(level.rows));
    };
    const cv::Mat& level =
        *std::find_if(picture.begin(), picture.end() - 1, [&](const cv::Mat& one) { return scaleOf(one) > 0.6F; });
    const float scale = scaleOf(level);
    const cv::Point2f corner =
        boxAround(centreOf(place), cv::Size2f(level.size()) * scale).tl() - cv::Point2f(part.tl());
    const float toCentres = (scale - 1) / 2;
    cv::Mat placed;
    cv::warpAffine(level, placed, cv::Matx23f(scale, 0, corner.x + toCentres, 0, scale, corner.y + toCentres),
                   part.size());
    return placed;
}

} // namespace mien
