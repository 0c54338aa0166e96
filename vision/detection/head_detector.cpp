#include "vision/detection/head_detector.h"

#include "vision/faces/network_input.h"

#include <tbb/parallel_for.h>

namespace mien {
namespace {

constexpr float leastLogit = -2.94F; // a score of 0.05

/// Each side's distance is the mean of a softmax over whole strides.
cv::Rect2f boxOfCell(const float* cell, cv::Point2f centre, float stride) {
    std::array<float, 4> distances{};
    for (float& distance : distances) {
        std::array<float, HeadNet::bins> shares{};
        std::copy_n(std::exchange(cell, cell + HeadNet::bins), shares.size(), shares.begin());
        softmax(shares);
        for (std::size_t bin = 0; bin < shares.size(); ++bin)
            distance += shares[bin] * static_cast<float>(bin) * stride;
    }
    return {centre - cv::Point2f(distances[0], distances[1]), centre + cv::Point2f(distances[2], distances[3])};
}

/// Whether the box reaches an edge of the tile that isn't the picture's.
bool isCutOff(const cv::Rect2f& box, const SearchRegion& tile, const Picture& picture) {
    constexpr float slack = 4;
    const cv::Rect2f own(picture.turned(box.tl()) * tile.scale, picture.turned(box.br()) * tile.scale);
    const cv::Rect2f grown = boxAround(centreOf(own), own.size() + cv::Size2f(2 * slack, 2 * slack)) &
                             cv::Rect2f({}, cv::Size2f(picture.size()) * tile.scale - cv::Size2f(1, 1));
    return (grown & cv::Rect2f(tile.part)).area() < 0.999F * grown.area();
}

} // namespace

void BodyParts::add(const BodyParts& more) {
    for (const auto kind : {&BodyParts::heads, &BodyParts::features, &BodyParts::hands})
        (this->*kind).insert((this->*kind).end(), (more.*kind).begin(), (more.*kind).end());
}

BodyParts HeadDetector::search(const Picture& picture, int minFace) const {
    // In the pixels of a level. A head that is larger than the tiles' overlap is whole at a coarser level.
    constexpr float smallestFace = 12;
    constexpr float levelFactor = 0.4F;
    constexpr Tiling tiling{.largest = 768, .overlap = 64, .margin = 0};
    constexpr int largestHead = 200;
    std::vector<SearchRegion> tiles;
    for (float scale = std::min(smallestFace / static_cast<float>(minFace), 1.0F);; scale *= levelFactor) {
        const cv::Size level(cv::Size2f(picture.size()) * scale);
        for (const cv::Rect& part : tiling.tilesOf(level))
            tiles.push_back({scale, part});
        if (std::min(level.width, level.height) <= largestHead)
            break;
    }

    std::vector<BodyParts> byTile(tiles.size());
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t i) {
        byTile[i] = detect(picture, tiles[i]);
        std::erase_if(byTile[i].heads, [&](const Detection& head) { return isCutOff(head.box, tiles[i], picture); });
    });
    BodyParts all;
    for (const BodyParts& some : byTile)
        all.add(some);
    return all;
}

BodyParts HeadDetector::lookAt(const Picture& picture, const cv::Rect2f& face) const {
    const float scale = 40 / std::max(squareAround(face).side, 1.0F);
    // With the shoulders, by which the network knows a head.
    const cv::Point corner = cv::Point(picture.turned(centreOf(face)) * scale) - cv::Point(80, 64);
    return detect(picture, {scale, {corner, cv::Size(160, 160)}});
}

BodyParts HeadDetector::detect(const Picture& picture, const SearchRegion& tile) const {
    const auto workspace = workspaces_.lease();
    const std::array maps = forward(*network_, picture.scaledPart(tile.scale, tile.part), *workspace);
    const auto detectionsOf = [&](HeadNet::Channel first, HeadNet::Channel last) {
        std::vector<Detection> found;
        for (std::size_t level = 0; level < maps.size(); ++level) {
            const float stride = static_cast<float>(HeadNet::strides[level]) / tile.scale;
            const cv::Point2f origin = cv::Point2f(tile.part.tl()) / tile.scale + cv::Point2f(stride, stride) / 2;
            for (int y = 0; y < maps[level].height; ++y) {
                for (int x = 0; x < maps[level].width; ++x) {
                    const float* cell = maps[level].at(y, x);
                    if (const float logit = *std::max_element(cell + first, cell + last + 1); logit >= leastLogit)
                        found.push_back(
                            unturned({boxOfCell(cell, origin + cv::Point2f(cv::Point(x, y)) * stride, stride),
                                      1 / (1 + std::exp(-logit))},
                                     picture));
                }
            }
        }
        suppressNonMaxima(found, intersectionOverUnion, 0.45F);
        return found;
    };
    return {detectionsOf(HeadNet::head, HeadNet::head), detectionsOf(HeadNet::face, HeadNet::mouth),
            detectionsOf(HeadNet::hand, HeadNet::hand)};
}

} // namespace mien
