#include "vision/detection/face_detector.h"

#include "models/core/kernels.h"
#include "vision/base/error.h"
#include "vision/base/limits.h"

#include <numbers>

namespace mien {

std::vector<cv::Rect> Tiling::tilesOf(cv::Size level) const {
    const auto spansOf = [this](int side) {
        const int covered = std::max(side + 2 * margin, 1);
        const int step = covered <= largest ? covered : evenPart(covered - overlap, largest - overlap);
        const int length = roundUp(std::min(covered, step + overlap), 32);
        std::vector<cv::Range> spans;
        for (int start = -margin; spans.empty() || spans.back().end < side + margin; start += step)
            spans.emplace_back(start, start + length);
        return spans;
    };
    std::vector<cv::Rect> tiles;
    for (const cv::Range& down : spansOf(level.height))
        for (const cv::Range& across : spansOf(level.width))
            tiles.emplace_back(across.start, down.start, across.size(), down.size());
    return tiles;
}

void suppressNonMaxima(std::vector<Detection>& found, float (*overlap)(const cv::Rect2f&, const cv::Rect2f&),
                       float limit) {
    std::ranges::stable_sort(found, std::greater(), &Detection::score);
    auto kept = found.begin();
    for (const Detection& candidate : found)
        if (std::none_of(found.begin(), kept,
                         [&](const Detection& better) { return overlap(better.box, candidate.box) > limit; }))
            *kept++ = candidate;
    found.erase(kept, found.end());
}

Detection unturned(Detection face, const Picture& picture) {
    face.view = picture.view();
    cv::Size2f size = face.box.size();
    if (face.view.eighthTurns % 2 == 1)
        size.width = size.height = std::hypot(size.width, size.height) / std::numbers::sqrt2_v<float>;
    else if (face.view.eighthTurns % 4 == 2)
        std::swap(size.width, size.height);
    face.box = boxAround(picture.unturned(centreOf(face.box)), size);
    for (cv::Point2f& point : face.points)
        point = picture.unturned(point);
    return face;
}

std::vector<Detection> FaceDetector::searchStill(const Picture& picture, int minFace, Sensitivity sensitivity) const {
    const std::vector<SearchRegion> regions = plan(picture.size(), minFace);
    std::vector<Detection> found = search(picture, regions, sensitivity);
    requireFewEnough(found);
    // Scores this near to 1 can't tell which way up a face is. Without a second detector, the upright face wins.
    constexpr float saturated = 0.99F;
    std::vector<Detection> settled;
    if (std::ranges::none_of(regions, &SearchRegion::usesSecondDetector))
        std::ranges::copy_if(found, std::back_inserter(settled),
                             [](const Detection& face) { return face.score >= saturated; });
    const float certain = scores().certain;
    for (int quarterTurns = 1; quarterTurns < 4; ++quarterTurns) {
        const Picture turned = picture.seenIn({2 * quarterTurns});
        const int smallest =
            std::min(2 * minFace, std::max(minFace, std::min(turned.size().width, turned.size().height) / 4));
        for (Detection face : search(turned, plan(turned.size(), smallest), Sensitivity::Usual)) {
            face = unturned(face, turned);
            // A face is often found in a wrong rotation too, with a lower score.
            const auto isSame = [&](const Detection& other) {
                return intersectionOverSmaller(other.box, face.box) > 0.6F;
            };
            const auto isBetter = [&](const Detection& other) { return isSame(other) && other.score >= face.score; };
            if (face.score >= certain && std::ranges::none_of(found, isBetter) &&
                std::ranges::none_of(settled, isSame)) {
                std::erase_if(found, isSame);
                found.push_back(face);
            }
        }
    }
    std::ranges::stable_sort(found, std::greater(), &Detection::score);
    requireFewEnough(found);
    return found;
}

void requireFewEnough(const std::vector<Detection>& faces, Sensitivity sensitivity) {
    const int most = sensitivity == Sensitivity::High ? limits::facesToHide : limits::facesInPicture;
    if (std::ssize(faces) > most)
        throw Error("The picture has more than the limit of %1 faces.", {std::to_string(most)});
}

} // namespace mien
