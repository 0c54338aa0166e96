#include "models/networks.h"
#include "vision/detection/face_detector.h"
#include "vision/faces/network_input.h"

#include <tbb/parallel_for.h>

namespace mien {
namespace {

// Sizes are in the pixels of a pyramid level. The network suits faces of about 10 to 300 pixels.
constexpr float smallestFace = 20;
constexpr float levelFactor = 1.0F / 3;
/// A face that is larger than the overlap is still large enough at the next level. The margin gives surroundings to a
/// face that fills the picture.
constexpr Tiling tiling{.largest = 768, .overlap = 96, .margin = 16};
constexpr float sensitiveScore = 0.4F;

float sigmoid(float logit) {
    return 1 / (1 + std::exp(-logit));
}

class YuNetDetector : public FaceDetector {
public:
    YuNetDetector(const OnDemand<YuNet>& network, WorkspacePool& workspaces)
        : network_(network), workspaces_(workspaces) {}

    ScoreScale scores() const override {
        return {.certain = 0.87F, .face = 0.77F, .steady = 0.65F, .continues = 0.5F, .clearlyBetter = 0.05F};
    }

    std::vector<SearchRegion> plan(cv::Size picture, int minFace) const override {
        std::vector<SearchRegion> tiles;
        // The pyramid ends at a level that is too small to hold a face too large for the network.
        for (float scale = smallestFace / static_cast<float>(std::max(minFace, smallestMinFace));;
             scale *= levelFactor) {
            const cv::Size level(cv::Size2f(picture) * scale);
            for (const cv::Rect& part : tiling.tilesOf(level))
                tiles.push_back({scale, part, minFace});
            if (std::min(level.width, level.height) <= 2 * tiling.overlap &&
                std::max(level.width, level.height) <= 4 * tiling.largest)
                return tiles;
            if (std::min(level.width, level.height) <= tiling.overlap)
                return tiles;
        }
    }

    std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion> tiles,
                                  Sensitivity sensitivity) const override {
        const float threshold = sensitivity == Sensitivity::High ? sensitiveScore : scores().face;
        std::vector<std::vector<Detection>> byTile(tiles.size());
        tbb::parallel_for(std::size_t{0}, tiles.size(),
                          [&](std::size_t i) { byTile[i] = detect(picture, tiles[i], threshold); });
        std::vector<Detection> found;
        for (const std::vector<Detection>& some : byTile)
            found.insert(found.end(), some.begin(), some.end());
        suppressNonMaxima(found, intersectionOverUnion, 0.3F);
        suppressNonMaxima(found, intersectionOverSmaller, 0.7F);
        return found;
    }

    /// Each face is looked for at 48 pixels, with room to have moved by most of its size.
    std::vector<Detection> confirm(const Picture& picture, std::span<const Expected> faces) const override {
        std::vector<SearchRegion> around;
        for (const Expected& face : faces) {
            const float scale = 48 / std::max(squareAround(face.box).side, 1.0F);
            const cv::Point corner = cv::Point(centreOf(face.box) * scale) - cv::Point(64, 64);
            around.push_back({scale, {corner, cv::Size(128, 128)}, cvFloor(24 / scale)});
        }
        return search(picture, around, Sensitivity::High);
    }

private:
    std::vector<Detection> detect(const Picture& picture, const SearchRegion& tile, float threshold) const {
        const auto workspace = workspaces_.lease();
        const std::array maps = forward(*network_, picture.scaledPart(tile.scale, tile.part), *workspace);
        std::vector<Detection> found;
        for (std::size_t level = 0; level < maps.size(); ++level) {
            const float stride = static_cast<float>(YuNet::strides[level]) / tile.scale;
            for (int y = 0; y < maps[level].height; ++y) {
                for (int x = 0; x < maps[level].width; ++x) {
                    const float* cell = maps[level].at(y, x);
                    const float score = std::sqrt(sigmoid(cell[YuNet::faceLogit]) * sigmoid(cell[YuNet::objectLogit]));
                    if (score < threshold)
                        continue;
                    const auto pointAt = [&](int channel) {
                        const cv::Point2f offset(cell[channel], cell[channel + 1]);
                        return cv::Point2f(tile.part.tl()) / tile.scale +
                               (cv::Point2f(cv::Point(x, y)) + offset) * stride;
                    };
                    const cv::Size2f size(std::exp(cell[YuNet::box + 2]), std::exp(cell[YuNet::box + 3]));
                    Detection face{boxAround(pointAt(YuNet::box), size * stride), score};
                    for (int point = 0; point < 5; ++point)
                        face.points[point] = pointAt(YuNet::points + 2 * point);
                    if (belongsTo(tile, face.box, picture.size()))
                        found.push_back(face);
                }
            }
        }
        suppressNonMaxima(found, intersectionOverUnion, 0.3F);
        return found;
    }

    /// False for a face that is smaller than requested, or that an inner edge of the tile cuts.
    static bool belongsTo(const SearchRegion& tile, const cv::Rect2f& box, cv::Size picture) {
        const cv::Rect2f inPicture = box & cv::Rect2f({}, cv::Size2f(picture));
        const cv::Rect2f seen(cv::Point2f(tile.part.tl()) / tile.scale, cv::Point2f(tile.part.br()) / tile.scale);
        return squareAround(box).side >= 0.8F * static_cast<float>(tile.minFace) && !inPicture.empty() &&
               (inPicture & seen).area() >= 0.999F * inPicture.area();
    }

    const OnDemand<YuNet>& network_;
    WorkspacePool& workspaces_;
};

} // namespace

std::unique_ptr<FaceDetector> makeYuNetDetector(const Networks& networks, WorkspacePool& workspaces) {
    return std::make_unique<YuNetDetector>(networks.pack.value().yunet, workspaces);
}

} // namespace mien
