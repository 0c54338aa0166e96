#include "vision/detection/head_evidence.h"

#include <numeric>
#include <tbb/parallel_for.h>

namespace mien {
namespace {

// The head detector's scores.
constexpr float traceOfFeatures = 0.1F;
constexpr float faintHead = 0.25F;
constexpr float likelyHead = 0.35F;
constexpr float clearHead = 0.7F;

/// The best score among the `parts` that `counts` accepts, or 0.
template <typename Counts>
float bestScore(const std::vector<Detection>& parts, Counts counts) {
    float best = 0;
    for (const Detection& part : parts)
        if (part.score > best && counts(part.box))
            best = part.score;
    return best;
}

/// The box whose cover hides the whole of this head's face, whichever way it looks.
cv::Rect2f faceIn(const cv::Rect2f& head) {
    return boxAround(centreOf(head) + cv::Point2f(0, 0.08F * head.height), {0.77F * head.width, 0.73F * head.height});
}

/// The head that holds the face and has a fitting size, or null. Of several, the one that scores best.
const Detection* headAround(const Detection& face, const BodyParts& parts) {
    const Detection* best = nullptr;
    for (const Detection& head : parts.heads)
        if ((!best || head.score > best->score) && isHeadOf(head.box, face.box))
            best = &head;
    return best;
}

float featuresIn(const cv::Rect2f& head, const BodyParts& parts) {
    return bestScore(parts.features, [&](const cv::Rect2f& feature) {
        return head.contains(centreOf(feature)) && feature.height < 1.2F * head.height;
    });
}

/// Not if eyes, a nose or a mouth show there too, as when a hand is held before a face.
bool isHand(const Detection& face, const BodyParts& parts) {
    const Detection* head = headAround(face, parts);
    const float hand =
        bestScore(parts.hands, [&](const cv::Rect2f& box) { return intersectionOverUnion(box, face.box) > 0.3F; });
    return hand > std::max(head ? head->score : 0, faintHead) &&
           featuresIn(head ? head->box : face.box, parts) < faintHead;
}

class Judge {
public:
    Judge(const BodyParts& parts, const ScoreScale& scores, cv::Size picture, View upright)
        : parts_(parts), scores_(scores), upright_(upright), largeHeight_(std::sqrt(cv::Size2f(picture).area()) / 12) {}

    bool isLarge(const cv::Rect2f& face) const { return face.height >= largeHeight_; }
    bool isTurned(const Detection& face) const {
        return face.view.eighthTurns != 0 && face.view.eighthTurns != upright_.eighthTurns;
    }

    bool believes(const Detection& face) const {
        const Detection* head = headAround(face, parts_);
        const float headScore = head ? head->score : 0;
        // The head detector takes some sideways faces for hands, so it never overrules a face that is plain to see.
        if (strengthOf(face, scores_) >= 1)
            return true;
        if (isHand(face, parts_))
            return false;
        // Each turned view is another chance of a false alarm.
        if (isTurned(face))
            return head != nullptr;
        if (face.score >= scores_.face)
            return true;
        // A large false cover spoils the picture, and a real large face scores well.
        if (isLarge(face.box))
            return headScore >= likelyHead;
        return head || (face.view == upright_ && face.score >= std::midpoint(scores_.steady, scores_.face));
    }

    /// In a crowd, arms and other heads hide much of each head, and the detector misses it.
    bool isInCrowd(const cv::Rect2f& face, std::span<const cv::Rect2f> clearFaces) const {
        // Not in a posed group, where each false cover would be noticed.
        return !isLarge(face) && clearFaces.size() >= 32 &&
               std::ranges::count_if(clearFaces, [&](const cv::Rect2f& other) {
                   return other.height > 0.6F * face.height && other.height < 1.7F * face.height &&
                          cv::norm(centreOf(other) - centreOf(face)) < 8 * face.height;
               }) >= 8;
    }

    /// A head in which the face detectors found nothing.
    std::optional<Detection> ofBareHead(const Detection& head, std::span<const cv::Rect2f> clearFaces) const {
        const cv::Rect2f face = faceIn(head.box);
        if (head.score < (isLarge(face) ? likelyHead : faintHead))
            return std::nullopt;
        const float features = featuresIn(head.box, parts_);
        const bool showsFace = features >= traceOfFeatures || isInCrowd(face, clearFaces);
        if ((!showsFace && head.score < likelyHead) || isHand({face}, parts_))
            return std::nullopt;
        return Detection{.box = face,
                         .head = head.box,
                         .confidence = confidenceOf(showsFace ? features : head.score, head.score),
                         .isFaint = true,
                         .showsFace = showsFace};
    }

    static float confidenceOf(float face, float headScore) {
        return (face + std::min(headScore / clearHead, 1.0F)) / 2;
    }

private:
    const BodyParts& parts_;
    ScoreScale scores_;
    View upright_;
    float largeHeight_;
};

} // namespace

void lookCloser(BodyParts& parts, const std::vector<Detection>& faces, const ScoreScale& scores, const Picture& picture,
                const HeadDetector& detector) {
    std::vector<BodyParts> closer(faces.size());
    tbb::parallel_for(std::size_t{0}, faces.size(), [&](std::size_t index) {
        const Detection& face = faces[index];
        if (face.score < scores.face || (headAround(face, parts) && !isHand(face, parts)))
            return;
        // A face is often found in a wrong rotation, and a hand passes for a bare head in one.
        for (const int turns : {0, 2, 6, 4, 1, 7, 3, 5}) {
            const View view{(face.view.eighthTurns + turns) % 8, face.view.isBrightened};
            const BodyParts seen = detector.lookAt(picture.seenIn(view), face.box);
            const Detection* head = headAround(face, seen);
            if (view.eighthTurns == 0)
                closer[index].hands = seen.hands;
            if (head && (view.eighthTurns == 0 || featuresIn(head->box, seen) >= traceOfFeatures)) {
                closer[index].add({{*head}, seen.features, {}});
                if (!isHand(face, seen))
                    return;
            }
        }
    });
    for (const BodyParts& some : closer)
        parts.add(some);
}

float strengthOf(const Detection& face, const ScoreScale& scores) {
    const float clear = std::lerp(scores.face, scores.certain, 0.6F);
    return std::clamp((face.score - scores.continues) / (clear - scores.continues), 0.0F, 1.0F);
}

std::vector<Detection> judgedByHeads(std::vector<Detection> faces, BodyParts parts, const ScoreScale& scores,
                                     cv::Size picture, View upright) {
    std::ranges::stable_sort(faces, std::greater(), &Detection::score);
    suppressNonMaxima(parts.heads, intersectionOverUnion, 0.45F);
    const Judge judge(parts, scores, picture, upright);
    std::vector<cv::Rect2f> clearFaces;
    for (const Detection& face : faces)
        if (face.view == upright && face.score >= scores.face && judge.believes(face))
            clearFaces.push_back(face.box);

    std::vector<Detection> believed;
    for (Detection face : faces) {
        if (!judge.believes(face) && (judge.isTurned(face) || !judge.isInCrowd(face.box, clearFaces)))
            continue;
        const Detection* head = headAround(face, parts);
        // A head has one face, so a better one's head says nothing for a box in a turned view.
        if (head && judge.isTurned(face) && strengthOf(face, scores) < 1 &&
            std::ranges::any_of(
                believed, [&](const Detection& other) { return other.head == head->box && other.view == upright; }))
            continue;
        face.isFaint = face.score < scores.face;
        const auto hasThisHead = [&](const Detection& other) { return other.head == head->box && !other.isFaint; };
        if (face.isFaint && head && head->score >= faintHead && std::ranges::none_of(believed, hasThisHead))
            face.box |= faceIn(head->box);
        // The back of a head often passes for a faint face. In a large and clear one, some feature would show.
        face.showsFace = !head || head->score < clearHead || face.score >= scores.steady || !judge.isLarge(face.box) ||
                         featuresIn(head->box, parts) > 0;
        face.head = head ? head->box : cv::Rect2f();
        face.confidence = Judge::confidenceOf(strengthOf(face, scores), head ? head->score : 0);
        believed.push_back(face);
    }
    for (const Detection& head : parts.heads) {
        const auto isKnown = [&](const Detection& known) {
            return known.score > 0 ? isHeadOf(head.box, known.box)
                                   : intersectionOverSmaller(known.head, head.box) > 0.7F;
        };
        // Between two heads, the detector sometimes sees a third that is made of their parts.
        float shared = 0;
        for (const Detection& known : believed)
            shared += known.view == upright && !known.isFaint ? (known.head & head.box).area() : 0;
        if (shared < 0.75F * head.box.area() && std::ranges::none_of(believed, isKnown))
            if (const std::optional<Detection> bare = judge.ofBareHead(head, clearFaces))
                believed.push_back(*bare);
    }
    return believed;
}

} // namespace mien
