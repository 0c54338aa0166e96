#include "vision/faces/detector.h"

#include "vision/error.h"
#include "vision/limits.h"

#include <tbb/parallel_for.h>

namespace mien {
namespace {

constexpr int cell = PNet::format.side;
constexpr float worthSecondLook = 0.6F;

cv::Rect2f shifted(const Square& square, const float* offsets) {
    return {square.at(offsets[0], offsets[1]), square.at(1 + offsets[2], 1 + offsets[3])};
}

/// Keeps the best of each group of overlapping boxes, best first.
void suppress(std::vector<Detection>& found, float (*overlap)(const cv::Rect2f&, const cv::Rect2f&), float limit) {
    std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.score > b.score; });
    auto kept = found.begin();
    for (const Detection& candidate : found)
        if (std::none_of(found.begin(), kept,
                         [&](const Detection& better) { return overlap(better.box, candidate.box) > limit; }))
            *kept++ = candidate;
    found.erase(kept, found.end());
}

std::vector<cv::Rect2f> boxesOf(const std::vector<Detection>& found) {
    std::vector<cv::Rect2f> boxes(found.size());
    std::transform(found.begin(), found.end(), boxes.begin(), [](const Detection& one) { return one.box; });
    return boxes;
}

void dropBelow(std::vector<Detection>& found, float threshold) {
    std::erase_if(found, [=](const Detection& one) { return one.score < threshold || one.box.empty(); });
}

template <std::size_t Batch, typename Network>
std::vector<Detection> judge(const Network& network, const Picture& picture, std::span<const cv::Rect2f> boxes,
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

} // namespace

std::vector<SearchTile> searchTiles(cv::Size picture, int minFace) {
    constexpr float factor = 0.709F;
    // A border lets a cell surround a face that touches the picture's edge, or fills the picture.
    constexpr int border = 3;
    constexpr int cellsAcross = 256;
    constexpr int cellsDown = 48;
    constexpr int stride = PNet::cellStride;

    std::vector<SearchTile> tiles;
    for (float scale = static_cast<float>(cell) / static_cast<float>(std::max(minFace, Detector::smallestMinFace));;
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

std::vector<SearchTile> tilesAround(const cv::Rect2f& box) {
    std::vector<SearchTile> tiles;
    for (const int face : {10, 14, 19}) {
        const float scale = static_cast<float>(face) / squareAround(box).side;
        tiles.push_back({scale, boxAround(centreOf(box) * scale, cv::Size(3 * face, 3 * face))});
    }
    return tiles;
}

int defaultMinFace(cv::Size picture, Purpose purpose) {
    const double side = std::sqrt(static_cast<double>(picture.width) * picture.height);
    if (purpose == Purpose::HidingInVideo) // a face of 40 pixels is as recognisable in 4K as in HD
        return std::clamp(static_cast<int>(side / 40), 20, 36);
    return std::max(20, static_cast<int>(side / (purpose == Purpose::Photo ? 60 : 20)));
}

void requireFewEnough(const std::vector<Detection>& faces) {
    if (std::ssize(faces) > limits::facesInPicture)
        throw Error("The picture has more than the limit of %1 faces.", {std::to_string(limits::facesInPicture)});
}

std::vector<Detection> Detector::propose(const Picture& picture, const SearchTile& tile, float threshold) const {
    const auto workspace = workspaces_.lease();
    const FeatureMap cells = networks_.pnet.forward(
        normalised(picture.scaledPart(tile.scale, tile.part), PNet::format, *workspace), *workspace);

    const float leastLogit = std::log(threshold / (1 - threshold));
    std::vector<Detection> found;
    for (int y = 0; y < cells.height; ++y) {
        for (int x = 0; x < cells.width; ++x) {
            const float* values = cells.at(y, x);
            const float logit = values[1] - values[0];
            if (logit < leastLogit)
                continue;
            const cv::Point centre = tile.part.tl() + cv::Point(x, y) * PNet::cellStride + cv::Point(cell, cell) / 2;
            found.push_back({shifted({cv::Point2f(centre) / tile.scale, cell / tile.scale}, values + 2), logit});
        }
    }
    suppress(found, intersectionOverUnion, 0.5F);
    return found;
}

std::vector<Detection> Detector::search(const Picture& picture, std::span<const SearchTile> tiles,
                                        Thresholds thresholds) const {
    std::vector<std::vector<Detection>> byTile(tiles.size());
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
        const std::vector<Detection> proposals = propose(picture, tiles[index], thresholds.propose);
        byTile[index] = judge<32>(networks_.rnet, picture, boxesOf(proposals), workspaces_);
        dropBelow(byTile[index], thresholds.refine);
    });
    std::vector<Detection> found;
    for (const std::vector<Detection>& some : byTile)
        found.insert(found.end(), some.begin(), some.end());
    suppress(found, intersectionOverUnion, 0.7F);

    found = examine(picture, boxesOf(found));
    dropBelow(found, std::min(thresholds.confirm, worthSecondLook));
    suppress(found, intersectionOverUnion, 0.7F);
    // O-Net often doubts a face that was off-centre in its crop, and is sure once it sees the box that it proposed.
    const auto doubted = std::ranges::find_if(found, [](const Detection& one) { return one.score < usual.confirm; });
    const std::vector<Detection> again = examine(picture, boxesOf({doubted, found.end()}));
    std::transform(again.begin(), again.end(), doubted, doubted, [](const Detection& second, const Detection& first) {
        return second.score > first.score ? second : first;
    });
    dropBelow(found, thresholds.confirm);
    suppress(found, intersectionOverSmaller, 0.7F);
    requireFewEnough(found);
    return found;
}

std::vector<Detection> Detector::examine(const Picture& picture, std::span<const cv::Rect2f> boxes) const {
    return judge<8>(networks_.onet, picture, boxes, workspaces_);
}

} // namespace mien
