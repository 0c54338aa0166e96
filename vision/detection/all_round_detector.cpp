#include "vision/detection/face_detector.h"

#include <tbb/parallel_for.h>

namespace mien {
namespace {

/// The plain view comes first.
constexpr std::array<View, 9> allViews{{{0}, {0, true}, {1}, {2}, {3}, {4}, {5}, {6}, {7}}};

class AllRoundDetector : public FaceDetector {
public:
    explicit AllRoundDetector(const FaceDetector& upright) : upright_(upright) {}

    ScoreScale scores() const override { return upright_.scores(); }

    /// Of two paired detectors, only the leader searches the further views.
    std::vector<SearchRegion> plan(cv::Size picture, int minFace) const override {
        std::vector<SearchRegion> regions;
        for (const View view : allViews) {
            const cv::Size size = sizeInView(picture, view);
            const int smallest = view.eighthTurns == 0 ? minFace : minFace * 3 / 2;
            for (SearchRegion region : upright_.plan(size, smallest)) {
                region.view = view;
                region.isOccasional = region.usesSecondDetector || view != View();
                if (!region.usesSecondDetector || view == View())
                    regions.push_back(region);
            }
        }
        return regions;
    }

    std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion> regions,
                                  Sensitivity sensitivity) const override {
        std::vector<Detection> found;
        for (const Detection& face : inEachView(picture, regions, [&](const Picture&seen, const auto&own) {
                 return upright_.search(seen, own, sensitivity);
             })) {
            if (face.score < leastScoreOf(face, picture.size(), {}))
                continue;
            if (face.view == View())
                found.push_back(face);
            else
                addUnlessKnown(found, face);
        }
        std::ranges::stable_sort(found, std::greater(), &Detection::score);
        requireFewEnough(found);
        return found;
    }

    std::vector<Detection> confirm(const Picture& picture, std::span<const Expected> faces) const override {
        return inEachView(picture, faces, [this](const Picture& seen, std::vector<Expected> own) {
            for (Expected& face : own)
                face.box = boxAround(seen.turned(centreOf(face.box)), face.box.size());
            return upright_.confirm(seen, own);
        });
    }

    /// If the whole picture is sideways or dark, the matching view is then searched as thoroughly as the plain view.
    std::vector<Detection> searchStill(const Picture& picture, int minFace, Sensitivity sensitivity) const override {
        std::vector<Detection> found = search(picture, plan(picture.size(), minFace), sensitivity);
        const Picture seen = picture.seenIn(bestViewOf(picture, found));
        if (seen.view() == View())
            return found;
        for (const Detection& candidate : upright_.search(seen, upright_.plan(seen.size(), minFace), sensitivity))
            if (const Detection face = unturned(candidate, seen);
                face.score >= leastScoreOf(face, picture.size(), seen.view()))
                addUnlessKnown(found, face);
        std::ranges::stable_sort(found, std::greater(), &Detection::score);
        requireFewEnough(found);
        return found;
    }

private:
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
    /// weak detection is nearly always a torso or a pattern, and covering it would spoil the picture.
    float leastScoreOf(const Detection& face, cv::Size picture, View main) const {
        if (face.view.eighthTurns != main.eighthTurns)
            return scores().face;
        const bool isLarge = face.box.height > std::max(100.0, std::sqrt(1.0 * picture.width * picture.height) / 8);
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

    /// A face is often found in a wrong rotation too, with a lower score. A part of a face never replaces the whole.
    void addUnlessKnown(std::vector<Detection>& found, const Detection& face) const {
        for (Detection& known : found) {
            if (intersectionOverUnion(known.box, face.box) > 0.35F) {
                if (scores().prefers(face, known))
                    known = face;
                return;
            }
            if ((known.box & face.box).area() > 0.7F * face.box.area())
                return;
        }
        found.push_back(face);
    }

    const FaceDetector& upright_;
};

} // namespace

std::unique_ptr<FaceDetector> makeAllRoundDetector(const FaceDetector& upright) {
    return std::make_unique<AllRoundDetector>(upright);
}

} // namespace mien
