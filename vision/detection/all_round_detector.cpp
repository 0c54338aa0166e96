#include "vision/detection/head_evidence.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

namespace mien {
namespace {

/// The plain view comes first.
constexpr std::array<View, 9> allViews{{{0}, {0, true}, {1}, {2}, {3}, {4}, {5}, {6}, {7}}};

class AllRoundDetector : public FaceDetector {
public:
    AllRoundDetector(const FaceDetector& upright, const HeadDetector* heads) : upright_(upright), heads_(heads) {}

    ScoreScale scores() const override { return upright_.scores(); }

    /// Of two paired detectors, only the leader searches the further views.
    std::vector<SearchRegion> plan(cv::Size picture, int minFace) const override {
        std::vector<SearchRegion> regions;
        for (const View view : allViews) {
            const cv::Size size = sizeInView(picture, view);
            // Tiny faces are too faint to tell from the false alarms of further views.
            const int smallest = view == View() ? minFace : std::max(minFace, 20) * (view.eighthTurns == 0 ? 2 : 3) / 2;
            for (SearchRegion region : upright_.plan(size, smallest)) {
                region.view = view;
                region.minFace = smallest;
                region.isOccasional = region.usesSecondDetector || view != View();
                if (!region.usesSecondDetector || view == View())
                    regions.push_back(region);
            }
        }
        return regions;
    }

    /// The heads are searched for in the whole picture, however few the regions.
    std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion> regions,
                                  Sensitivity sensitivity) const override {
        if (regions.empty())
            return {};
        std::vector<Detection> found;
        BodyParts parts;
        tbb::parallel_invoke(
            [&] { found = facesIn(picture, regions, sensitivity); },
            [&] { parts = partsIn(picture, std::ranges::min(regions, {}, &SearchRegion::minFace).minFace); });
        return judged(picture, std::move(found), std::move(parts), {});
    }

    std::vector<Detection> confirm(const Picture& picture, std::span<const Expected> faces) const override {
        std::vector<Detection> found =
            inEachView(picture, faces, [this](const Picture& seen, std::vector<Expected> own) {
                for (Expected& face : own)
                    face.box = boxAround(seen.turned(centreOf(face.box)), face.box.size());
                return upright_.confirm(seen, own);
            });
        // What else turns up near a known face is left to the search, which has the heads to judge it by.
        std::erase_if(found, [&](const Detection& face) {
            return heads_ && strengthOf(face, scores()) < 1 && std::ranges::none_of(faces, [&](const Expected& known) {
                       return intersectionOverUnion(known.box, face.box) > 0.15F;
                   });
        });
        for (Detection& face : found)
            face.isFaint = face.score < scores().face;
        return found;
    }

    /// If the whole picture is sideways or dark, the matching view is then searched as thoroughly as the plain view.
    std::vector<Detection> searchStill(const Picture& picture, int minFace, Sensitivity sensitivity) const override {
        std::vector<Detection> found = facesIn(picture, plan(picture.size(), minFace), sensitivity);
        const Picture seen = picture.seenIn(bestViewOf(picture, merged(found)));
        BodyParts parts = partsIn(seen, minFace);
        if (seen.view() != View()) {
            parts.add(partsIn(picture, minFace));
            for (const Detection& candidate : upright_.search(seen, upright_.plan(seen.size(), minFace), sensitivity))
                if (const Detection face = unturned(candidate, seen);
                    face.score >= leastScoreOf(face, picture.size(), seen.view()))
                    found.push_back(face);
        }
        return judged(picture, std::move(found), std::move(parts), seen.view());
    }

private:
    std::vector<Detection> facesIn(const Picture& picture, std::span<const SearchRegion> regions,
                                   Sensitivity sensitivity) const {
        const auto searchView = [&](const Picture& seen, const std::vector<SearchRegion>& own) {
            return upright_.search(seen, own, sensitivity);
        };
        std::vector<Detection> found = inEachView(picture, regions, searchView);
        std::erase_if(found,
                      [&](const Detection& face) { return face.score < leastScoreOf(face, picture.size(), {}); });
        return found;
    }

    /// One detection of each face, best first.
    std::vector<Detection> merged(const std::vector<Detection>& faces) const {
        std::vector<Detection> found;
        std::ranges::copy_if(faces, std::back_inserter(found),
                             [](const Detection& face) { return face.view == View(); });
        for (const Detection& face : faces)
            if (face.view != View())
                addUnlessKnown(found, face);
        std::ranges::stable_sort(found, std::greater(), &Detection::score);
        return found;
    }

    BodyParts partsIn(const Picture& picture, int minFace) const {
        return heads_ ? heads_->search(picture, minFace) : BodyParts();
    }

    /// Each view's detections are judged before they are merged, or a false one could take a real face down with it.
    std::vector<Detection> judged(const Picture& picture, std::vector<Detection> found, BodyParts parts,
                                  View main) const {
        requireFewEnough(found, Sensitivity::High);
        if (heads_) {
            lookCloser(parts, found, scores(), picture, *heads_);
            return merged(judgedByHeads(std::move(found), std::move(parts), scores(), picture.size(), main));
        }
        // With no head to speak against it, no face counts as a mere trace.
        for (Detection& face : found)
            face.confidence = std::max(strengthOf(face, scores()), 0.25F);
        return merged(found);
    }

    /// The quarter turn that sets the most faces upright.
    View bestViewOf(const Picture& picture, const std::vector<Detection>& faces) const {
        const auto uprightIn = [&](int eighthTurns) {
            const Picture seen = picture.seenIn({eighthTurns});
            return std::ranges::count_if(faces, [&](const Detection& face) {
                const auto& [leftEye, rightEye, nose, leftMouth, rightMouth] = face.points;
                const cv::Point2f down =
                    seen.turned((leftMouth + rightMouth) / 2) - seen.turned((leftEye + rightEye) / 2);
                return face.score >= scores().face && down.y > std::abs(down.x);
            });
        };
        constexpr double darkLevel = 40;
        const cv::Scalar mean = cv::mean(picture.pixels());
        return {std::ranges::max(std::array{0, 2, 4, 6}, {}, uprightIn),
                std::max({mean[0], mean[1], mean[2]}) < darkLevel};
    }

    /// Each view other than `main` is another chance of a false alarm. And real large faces score well, so a large,
    /// weak detection is nearly always a torso or a pattern, unless a head speaks for it.
    float leastScoreOf(const Detection& face, cv::Size picture, View main) const {
        if (face.view.eighthTurns != main.eighthTurns)
            return scores().face;
        const bool isLarge =
            !heads_ && face.box.height > std::max(100.0, std::sqrt(1.0 * picture.width * picture.height) / 8);
        return isLarge || face.view != main ? scores().steady : 0;
    }

    /// Calls `detect` with each view and the items that belong to it. Returns the faces in the order of the views.
    template <typename Item, typename Detect>
    static std::vector<Detection> inEachView(const Picture& picture, std::span<const Item> items, Detect detect) {
        std::array<std::vector<Detection>, allViews.size()> byView;
        tbb::parallel_for(std::size_t{0}, allViews.size(), [&](std::size_t index) {
            std::vector<Item> own;
            std::ranges::copy_if(items, std::back_inserter(own),
                                 [=](const Item& item) { return item.view == allViews[index]; });
            if (own.empty())
                return;
            const Picture seen = picture.seenIn(allViews[index]);
            for (const Detection& face : detect(seen, own))
                byView[index].push_back(unturned(face, seen));
        });
        std::vector<Detection> found;
        for (const std::vector<Detection>& some : byView)
            found.insert(found.end(), some.begin(), some.end());
        return found;
    }

    /// A face is often found in a wrong rotation too, with a lower score. A part of a face never replaces the whole,
    /// but a faint box never swallows a better one.
    void addUnlessKnown(std::vector<Detection>& found, const Detection& face) const {
        for (Detection& known : found) {
            if (intersectionOverUnion(known.box, face.box) > 0.35F) {
                if (scores().prefers(face, known))
                    known = face;
                return;
            }
            if ((known.box & face.box).area() > 0.7F * face.box.area() &&
                known.score >= std::min(face.score, scores().face))
                return;
        }
        found.push_back(face);
    }

    const FaceDetector& upright_;
    const HeadDetector* heads_;
};

} // namespace

std::unique_ptr<FaceDetector> makeAllRoundDetector(const FaceDetector& upright, const HeadDetector* heads) {
    return std::make_unique<AllRoundDetector>(upright, heads);
}

} // namespace mien
