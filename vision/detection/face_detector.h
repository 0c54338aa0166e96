#pragma once

#include "vision/faces/picture.h"

#include <memory>
#include <span>

namespace mien {

class HeadDetector;
class WorkspacePool;
struct Networks;

/// A unit of search work: `part` is in the pixels of the picture resized by `scale`. The cost grows with its area.
struct SearchRegion {
    float scale;
    cv::Rect part;
    int minFace = 0;                 ///< in the picture's pixels, for a detector that would find smaller ones too
    bool usesSecondDetector = false; ///< belongs to the second of two paired detectors
    View view = {};
    bool isOccasional = false; ///< seldom adds a face, so a video searches it only now and then
};

/// How a level of a pyramid is cut for a network that takes multiples of 32 pixels.
struct Tiling {
    int largest;
    int overlap; ///< anything that is no larger is whole in some tile
    int margin;  ///< around the picture

    std::vector<cv::Rect> tilesOf(cv::Size level) const;
};

enum class Sensitivity {
    Usual,
    High, ///< for hiding faces, where a miss costs more than a false alarm
};

/// One detector's score thresholds, from the highest down.
struct ScoreScale {
    float certain;       ///< shown without waiting for a second frame
    float face;          ///< reported, and starts a track
    float steady;        ///< a track whose mean stays below this is a pattern in the background
    float continues;     ///< enough to continue a steady track
    float clearlyBetter; ///< the lead that a detection needs to replace another of the same face

    /// Whether `fresh` should replace `known`, a detection of the same face. The plain view wins a near tie.
    bool prefers(const Detection& fresh, const Detection& known) const {
        const bool isPlainer = fresh.view == View() && known.view != View();
        return fresh.score > known.score + (isPlainer ? -clearlyBetter : clearlyBetter);
    }
};

/// Finds faces. Results are in the pixels of the `Picture` that is passed. Any number of threads may share a detector.
class FaceDetector {
public:
    static constexpr int smallestMinFace = 12;

    struct Expected {
        cv::Rect2f box;
        bool wasInView; ///< seen in the previous frame, so a search nearby is worthwhile
        View view = {};
    };

    virtual ~FaceDetector() = default;

    virtual ScoreScale scores() const = 0;

    /// The regions that together cover all faces from `minFace` pixels up.
    virtual std::vector<SearchRegion> plan(cv::Size picture, int minFace) const = 0;

    /// Shrinks a region to what is needed to find its faces that touch `changed`, which is in the picture's pixels.
    virtual SearchRegion narrowed(const SearchRegion& region, const cv::Rect2f& /*changed*/) const { return region; }

    /// The faces in the regions, best first. At high sensitivity, some score below `ScoreScale::face`.
    virtual std::vector<Detection> search(const Picture& picture, std::span<const SearchRegion> regions,
                                          Sensitivity sensitivity) const = 0;

    /// Finds known faces again, cheaply. The result may include low scores, and may hold a face more than once.
    virtual std::vector<Detection> confirm(const Picture& picture, std::span<const Expected> faces) const = 0;

    /// All the faces of a still picture, best first. By default a sideways or upside-down face must score as certain,
    /// and be up to twice `minFace` in size. Throws Error if there are too many.
    virtual std::vector<Detection> searchStill(const Picture& picture, int minFace, Sensitivity sensitivity) const;
};

// The arguments must outlive the detector.
std::unique_ptr<FaceDetector> makeMtcnnDetector(const Networks& networks, WorkspacePool& workspaces);
std::unique_ptr<FaceDetector> makeYuNetDetector(const Networks& networks, WorkspacePool& workspaces);
std::unique_ptr<FaceDetector> makePairedDetector(const FaceDetector& leader, const FaceDetector& second);
/// For hiding: also searches the picture turned in steps of 45°, and brightened. With `heads`, it also finds heads, and
/// judges the faces by them.
std::unique_ptr<FaceDetector> makeAllRoundDetector(const FaceDetector& upright, const HeadDetector* heads = nullptr);

/// Maps a detection from the picture's view back to the coordinates of `Picture::pixels`.
Detection unturned(Detection face, const Picture& picture);

/// Keeps the best of each group of boxes that overlap by more than `limit`, best first.
void suppressNonMaxima(std::vector<Detection>& found, float (*overlap)(const cv::Rect2f&, const cv::Rect2f&),
                       float limit);

/// Throws Error if there are more faces than the limit.
void requireFewEnough(const std::vector<Detection>& faces, Sensitivity sensitivity = Sensitivity::Usual);

} // namespace mien
