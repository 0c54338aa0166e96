#pragma once

#include "models/networks.h"
#include "vision/faces/picture.h"

namespace mien {

/// A part of one level of the search pyramid, in that level's pixels.
struct SearchTile {
    float scale;
    cv::Rect part;
};

/// The tiles that cover all faces from `minFace` pixels up, finest level first.
std::vector<SearchTile> searchTiles(cv::Size picture, int minFace);

/// The tiles in which to find a face again that has moved by up to its own size.
std::vector<SearchTile> tilesAround(const cv::Rect2f& box);

enum class Purpose { Photo, HidingInVideo, Video };

/// The smallest face worth looking for in a picture of this size. Video has less time for each.
int defaultMinFace(cv::Size picture, Purpose purpose);

/// Throws Error if there are more faces than the limit.
void requireFewEnough(const std::vector<Detection>& faces);

/// MTCNN. Any number of threads may use one detector.
class Detector {
public:
    static constexpr int smallestMinFace = 12;

    /// The probabilities that P-Net, R-Net and O-Net must each reach.
    struct Thresholds {
        float propose;
        float refine;
        float confirm;
    };
    static constexpr Thresholds usual{0.6F, 0.8F, 0.9F};
    /// For hiding faces, where a miss costs more than a false alarm.
    static constexpr Thresholds wary{0.5F, 0.4F, 0.5F};

    Detector(const Networks& networks, WorkspacePool& workspaces) : networks_(networks), workspaces_(workspaces) {}

    /// The faces in the tiles, best first. Throws Error if there are more than the limit.
    std::vector<Detection> search(const Picture& picture, std::span<const SearchTile> tiles,
                                  Thresholds thresholds = usual) const;

    /// O-Net's view of each box, whatever its score.
    std::vector<Detection> examine(const Picture& picture, std::span<const cv::Rect2f> boxes) const;

private:
    std::vector<Detection> propose(const Picture& picture, const SearchTile& tile, float threshold) const;

    const Networks& networks_;
    WorkspacePool& workspaces_;
};

} // namespace mien
