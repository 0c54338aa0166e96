#pragma once

#include "vision/analysis/field.h"
#include "vision/faces/picture.h"

#include <climits>
#include <memory>

namespace mien {

class Analyzer;
class Workspace;
struct Networks;

/// Steadies one analysis of one person over the frames of a video.
class Smoother {
public:
    virtual ~Smoother() = default;

    /// Learns from the face's fresh result, if it has one, and gives it the steady one.
    virtual void update(Face& face, double elapsedSeconds) = 0;
};

/// One step on a face that has its landmarks, and how often a video repeats it.
struct FaceAnalysis {
    Analysis id;
    /// Writes only its own members of the face, so that all steps may work on one face at once.
    void (*run)(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace);
    double intervalSeconds;
    /// The interval while the face's appearance differs from that at the last run. 0 if that makes no difference.
    double intervalAfterChange = 0;
    int firstRuns = 1; ///< on successive frames, for a face that may be new
    /// After this many runs on a face that is turned to the camera, little more is learnt, and both intervals grow.
    int runsUntilSettled = INT_MAX;
    std::unique_ptr<Smoother> (*makeSmoother)() = nullptr;
    Fields (*fields)(const Analyzer& analyzer) = nullptr;
};

extern const FaceAnalysis expressionAnalysis;
extern const FaceAnalysis eyesAnalysis;
extern const FaceAnalysis ageGenderAnalysis;
extern const FaceAnalysis recognitionAnalysis;

/// The slowest comes last, since the graph starts with the work that it was given last.
inline constexpr std::array faceAnalyses{&expressionAnalysis, &eyesAnalysis, &ageGenderAnalysis, &recognitionAnalysis};

/// Two passes: the tiny network on the detector's box, then the full one on the level square about those points.
/// A `guess` that still fits the detection stands in for the first.
Landmarks findLandmarks(const Networks& networks, const Picture& picture, const Detection& detection,
                        const Landmarks* guess, Workspace& workspace);

/// What the networks that estimate a face's attributes were trained on.
inline cv::Mat attributeCrop(const Picture& picture, const Face& face, int side) {
    return picture.crop(levelSquare(face.landmarks.value(), 1.2F), side);
}

template <typename Kind>
std::unique_ptr<Smoother> makeSmoother() {
    return std::make_unique<Kind>();
}

} // namespace mien
