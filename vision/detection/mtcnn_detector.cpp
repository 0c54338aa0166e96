#include "models/networks.h"
#include "vision/detection/face_detector.h"
#include "vision/faces/network_input.h"

#include <tbb/parallel_for.h>

namespace mien {
namespace {

constexpr int cell = PNet::format.side;

/// The probabilities that P-Net, R-Net and O-Net must each reach.
struct Thresholds {
    float propose;
    float refine;
    float confirm;
};
constexpr Thresholds usual{0.6F, 0.8F, 0.9F};
constexpr Thresholds sensitive{0.5F, 0.4F, 0.5F};
constexpr float worthSecondLook = 0.6F;

cv::Rect2f shifted(const Square& square, const float* offsets) {
    return {square.at(offsets[0], offsets[1]), square.at(1 + offsets[2], 1 + offsets[3])};
}

std::vector<cv::Rect2f> boxesOf(const std::vector<Detection>& found) {
    std::vector<cv::Rect2f> boxes(found.size());
    std::transform(found.begin(), found.end(), boxes.begin(), [](const Detection& one) { return one.box; });
    return boxes;
}

void dropBelow(std::vector<Detection>& found, float threshold) {
    std::erase_if(found, [=](const Detection& one) { return one.score < threshold || one.box.empty(); });
}

/// Runs R-Net or O-Net on each box, and returns every result, whatever its score.
template <std::size_t Batch, typename Network>
std::vector<Detection> rescore(const Network& network, const Picture& picture, std::span<const cv::Rect2f> boxes,
                               WorkspacePool& workspaces) {
    constexpr int side = Network::format.side;
    std::vector<Detection> found(boxes.size());
    // Batches are cut by count, not by thread, so that results don't depend on the number of cores.
    tbb::parallel_for(std::size_t{0}, boxes.size(), Batch, [&](std::size_t first) {
        const int count = static_cast<int>(std::min(Batch, boxes.size() - first));
        const auto workspace = workspaces.lease();
        const FeatureMap crops = workspace->allocate({count * side, side, 3});
        for (int i = 0; i < count; ++i)
            normalise(picture.crop(squareAround(boxes[first + i]), side), Network::format, crops.rows(i * side, side));
        std::array<Verdict, Batch> verdicts;
        network.forward(crops, std::span(verdicts).first(count), *workspace);

        for (int i = 0; i < count; ++i) {
            const Square square = squareAround(boxes[first + i]);
            Detection& one = found[first + i];
            one = {shifted(square, verdicts[i].offsets.data()), verdicts[i].probability};
            for (std::size_t p = 0; p < one.points.size(); ++p)
                one.points[p] = square.at(verdicts[i].points[p], verdicts[i].points[p + 5]);
        }
    });
    return found;
}

class MtcnnDetector : public FaceDetector {
public:
    MtcnnDetector(const Networks& networks, WorkspacePool& workspaces) : networks_(networks), workspaces_(workspaces) {}

    ScoreScale scores() const override {
        return {.certain = 0.99F, .face = usual.confirm, .steady = 0.8F, .continues = 0.6F, .clearlyBetter = 0.05F};
    }

    /// Tiles of P-Net's pyramid, finest level first.
    std::vector<SearchRegion> plan(cv::Size picture, int minFace) const override {
        constexpr float factor = 0.709F;
        // A border lets a cell surround a face that touches the picture's edge, or fills the picture.
        constexpr int border = 3;
        constexpr int cellsAcross = 256;
        constexpr int cellsDown = 48;
        constexpr int stride = PNet::cellStride;

        std::vector<SearchRegion> tiles;
        for (float scale = static_cast<float>(cell) / static_cast<float>(std::max(minFace, smallestMinFace));;
             scale *= factor) {
            const cv::Size level(cv::Size2f(picture) * scale);
            if (std::min(level.width, level.height) + 2 * border < cell)
                return tiles;
            const int columns = (level.width + 2 * border - cell + 1) / stride + 1;
            const int rows = (level.height + 2 * border - cell + 1) / stride + 1;
            const cv::Size step(evenPart(columns, cellsAcross), evenPart(rows, cellsDown));
            for (int row = 0; row < rows; row += step.height)
                for (int column = 0; column < columns; column += step.width)
                    tiles.push_back({scale,
                                     {column * stride - border, row * stride - border,
                                      (std::min(step.width, columns - column) - 1) * stride + cell,
                                      (std::min(step.height, rows - row) - 1) * stride + cell}});
        }
    }

    /// The narrowed region stays on the original's grid of cells.
    SearchRegion narrowed(const SearchRegion& region, const cv::Rect2f& changed) const override {
        constexpr float stride = PNet::cellStride;
        const auto onGrid = [&](cv::Point2f point) {
            const cv::Point2f inPart = point * region.scale - cv::Point2f(region.part.tl());
            return region.part.tl() +
                   cv::Point(cvFloor(inPart.x / stride), cvFloor(inPart.y / stride)) * PNet::cellStride;
        };
        const cv::Point reach(cell + PNet::cellStride, cell + PNet::cellStride);
        SearchRegion part = region;
        part.part &= cv::Rect(onGrid(changed.tl()) - reach, onGrid(changed.br()) + reach);
        return std::min(part.part.width, part.part.height) < cell ? region : part;
    }

    std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion> tiles,
                                  Sensitivity sensitivity) const override {
        const Thresholds thresholds = sensitivity == Sensitivity::High ? sensitive : usual;
        std::vector<std::vector<Detection>> byTile(tiles.size());
        tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
            const std::vector<Detection> proposals = propose(picture, tiles[index], thresholds.propose);
            byTile[index] = rescore<32>(networks_.rnet, picture, boxesOf(proposals), workspaces_);
            dropBelow(byTile[index], thresholds.refine);
        });
        std::vector<Detection> found;
        for (const std::vector<Detection>& some : byTile)
            found.insert(found.end(), some.begin(), some.end());
        suppressNonMaxima(found, intersectionOverUnion, 0.7F);

        found = examine(picture, boxesOf(found));
        dropBelow(found, std::min(thresholds.confirm, worthSecondLook));
        suppressNonMaxima(found, intersectionOverUnion, 0.7F);
        // O-Net often scores an off-centre face low, and scores it high on a second pass over the box that it proposed.
        const auto doubted =
            std::ranges::find_if(found, [](const Detection& one) { return one.score < usual.confirm; });
        const std::vector<Detection> again = examine(picture, boxesOf({doubted, found.end()}));
        std::transform(again.begin(), again.end(), doubted, doubted,
                       [](const Detection& second, const Detection& first) {
                           return second.score > first.score ? second : first;
                       });
        dropBelow(found, thresholds.confirm);
        suppressNonMaxima(found, intersectionOverSmaller, 0.7F);
        return found;
    }

    /// O-Net alone confirms a face where it is expected. A face that moved too far gets a full search nearby.
    std::vector<Detection> confirm(const Picture& picture, std::span<const Expected> faces) const override {
        std::vector<cv::Rect2f> boxes(faces.size());
        std::ranges::transform(faces, boxes.begin(), &Expected::box);
        std::vector<Detection> found = examine(picture, boxes);

        std::vector<SearchRegion> nearby;
        for (std::size_t i = 0; i < faces.size(); ++i) {
            if (found[i].score >= usual.confirm || !faces[i].wasInView)
                continue;
            // Three levels, each with room for a move of the face's own size.
            for (const int side : {10, 14, 19}) {
                const float scale = static_cast<float>(side) / squareAround(boxes[i]).side;
                nearby.push_back({scale, boxAround(centreOf(boxes[i]) * scale, cv::Size(3 * side, 3 * side))});
            }
        }
        std::erase_if(found, [](const Detection& one) {
            return one.score < sensitive.confirm || std::min(one.box.width, one.box.height) < 4;
        });
        std::ranges::copy(search(picture, nearby, Sensitivity::Usual), std::back_inserter(found));
        return found;
    }

private:
    std::vector<Detection> propose(const Picture& picture, const SearchRegion& tile, float threshold) const {
        const auto workspace = workspaces_.lease();
        const FeatureMap cells = forward(networks_.pnet, picture.scaledPart(tile.scale, tile.part), *workspace);

        const float leastLogit = std::log(threshold / (1 - threshold));
        std::vector<Detection> found;
        for (int y = 0; y < cells.height; ++y) {
            for (int x = 0; x < cells.width; ++x) {
                const float* values = cells.at(y, x);
                const float logit = values[1] - values[0];
                if (logit < leastLogit)
                    continue;
                const cv::Point centre =
                    tile.part.tl() + cv::Point(x, y) * PNet::cellStride + cv::Point(cell, cell) / 2;
                found.push_back({shifted({cv::Point2f(centre) / tile.scale, cell / tile.scale}, values + 2), logit});
            }
        }
        suppressNonMaxima(found, intersectionOverUnion, 0.5F);
        return found;
    }

    std::vector<Detection> examine(const Picture& picture, std::span<const cv::Rect2f> boxes) const {
        return rescore<8>(networks_.onet, picture, boxes, workspaces_);
    }

    const Networks& networks_;
    WorkspacePool& workspaces_;
};

} // namespace

std::unique_ptr<FaceDetector> makeMtcnnDetector(const Networks& networks, WorkspacePool& workspaces) {
    return std::make_unique<MtcnnDetector>(networks, workspaces);
}

} // namespace mien
