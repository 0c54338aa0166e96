#include "vision/detection/face_detector.h"

#include <tbb/parallel_invoke.h>

namespace mien {
namespace {

constexpr float sameFaceOverlap = 0.35F;

/// Maps a score from one detector's scale to another's, piecewise linearly.
float rescaled(float score, const ScoreScale& from, const ScoreScale& to) {
    const std::array<float, 6> old{0, from.continues, from.steady, from.face, from.certain, 1};
    const std::array<float, 6> fresh{0, to.continues, to.steady, to.face, to.certain, 1};
    const std::size_t step = std::upper_bound(old.begin() + 1, old.end() - 1, score) - old.begin();
    return std::lerp(fresh[step - 1], fresh[step], (score - old[step - 1]) / (old[step] - old[step - 1]));
}

/// As in a tight crop, where the leader lacks the surroundings that it goes by.
bool fills(const cv::Rect2f& box, cv::Size picture) {
    return 2 * std::max(box.width, box.height) >= static_cast<float>(std::max(picture.width, picture.height));
}

/// Scores are on the second detector's scale, and only a face that both detectors find is certain. The leader is the
/// better detector, so a face that it misses entirely counts only if the second detector is certain, or if the
/// face fills the picture.
class PairedDetector : public FaceDetector {
public:
    PairedDetector(const FaceDetector& leader, const FaceDetector& second) : leader_(leader), second_(second) {}

    ScoreScale scores() const override { return second_.scores(); }

    std::vector<SearchRegion> plan(cv::Size picture, int minFace) const override {
        std::vector<SearchRegion> regions = leader_.plan(picture, minFace);
        for (const SearchRegion& region : second_.plan(picture, minFace))
            regions.emplace_back(region).usesSecondDetector = true;
        return regions;
    }

    std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion> regions,
                                  Sensitivity sensitivity) const override {
        std::array<std::vector<SearchRegion>, 2> own;
        for (const SearchRegion& region : regions)
            own.at(region.usesSecondDetector ? 1 : 0).push_back(region);
        std::vector<Detection> found;
        std::vector<Detection> others;
        tbb::parallel_invoke([&] { found = fromLeader(leader_.search(picture, own[0], Sensitivity::High)); },
                             [&] { others = second_.search(picture, own[1], sensitivity); });

        const ScoreScale scale = scores();
        const std::size_t led = found.size();
        const bool isChoosy = sensitivity == Sensitivity::Usual;
        for (Detection other : others) {
            const auto overlap = [&](const Detection& face) { return intersectionOverUnion(face.box, other.box); };
            const auto same = std::ranges::max_element(found, {}, overlap);
            if (same == found.end() || overlap(*same) < sameFaceOverlap) {
                const bool counts = other.score >= (fills(other.box, picture.size()) ? scale.face : scale.certain);
                other.score = counts ? scale.face : std::min(other.score, scale.steady);
                found.push_back(other);
            } else if (other.score < scale.face) {
                same->score = std::max(same->score, other.score);
            } else if (isChoosy && same->score < scale.steady && !fills(other.box, picture.size())) {
                same->score = std::lerp(scale.face, scale.certain, 0.5F);
            } else {
                same->score = std::lerp(scale.certain, 1.0F, same->score * other.score);
            }
        }
        if (isChoosy)
            settleDoubts(picture, std::span(found).first(led));
        std::erase_if(
            found, [&](const Detection& face) { return sensitivity == Sensitivity::Usual && face.score < scale.face; });
        suppressNonMaxima(found, intersectionOverSmaller, 0.7F);
        return found;
    }

    /// The second detector checks only the faces that were in view and that the leader didn't confirm.
    std::vector<Detection> confirm(const Picture& picture, std::span<const Expected> faces) const override {
        const ScoreScale scale = scores();
        std::vector<Detection> found = fromLeader(leader_.confirm(picture, faces));
        std::vector<Expected> lost;
        std::ranges::copy_if(faces, std::back_inserter(lost), [&](const Expected& known) {
            return known.wasInView && std::ranges::none_of(found, [&](const Detection& face) {
                       return face.score >= scale.continues && !(face.box & known.box).empty();
                   });
        });
        for (const Detection& other : second_.confirm(picture, lost))
            if (other.score >= scale.face)
                found.emplace_back(other).score = scale.face;
        return found;
    }

private:
    /// Where the leader's score is near its limit, on either side, the second detector looks at that very place.
    void settleDoubts(const Picture& picture, std::span<Detection> faces) const {
        const ScoreScale scale = scores();
        const auto isInDoubt = [&](const Detection& face) {
            return face.score >= scale.steady && face.score < std::lerp(scale.face, scale.certain, 0.18F);
        };
        std::vector<Expected> places;
        for (const Detection& face : faces)
            if (isInDoubt(face))
                places.push_back({face.box, false});
        const std::vector<Detection> seen = second_.confirm(picture, places);
        for (Detection& face : faces) {
            const auto confirms = [&](const Detection& other) {
                return other.score >= scale.steady && intersectionOverUnion(face.box, other.box) >= sameFaceOverlap;
            };
            if (isInDoubt(face))
                face.score = std::ranges::any_of(seen, confirms) ? std::max(face.score, scale.face) : scale.steady;
        }
    }

    std::vector<Detection> fromLeader(std::vector<Detection> found) const {
        ScoreScale alone = scores();
        const float best = std::lerp(alone.face, alone.certain, 0.95F);
        alone.certain = std::lerp(alone.face, alone.certain, 0.6F);
        for (Detection& face : found) {
            face.score = rescaled(face.score, leader_.scores(), alone);
            if (face.score > alone.certain)
                face.score = std::lerp(alone.certain, best, (face.score - alone.certain) / (1 - alone.certain));
        }
        return found;
    }

    const FaceDetector& leader_;
    const FaceDetector& second_;
};

} // namespace

std::unique_ptr<FaceDetector> makePairedDetector(const FaceDetector& leader, const FaceDetector& second) {
    return std::make_unique<PairedDetector>(leader, second);
}

} // namespace mien
