#pragma once

#include "vision/analysis/field.h"
#include "vision/faces/picture.h"

#include <climits>
#include <memory>

namespace mien {

class Analyzer;
class Workspace;
struct Networks;

/// Smooths the results of one analysis of one person over the frames of a video.
class Smoother {
public:
    virtual ~Smoother() = default;

    /// Takes in the face's fresh result, if it has one, and sets the smoothed result on the face.
    virtual void update(Face& face, double elapsedSeconds) = 0;
};

/// One analysis of a face that has landmarks, and how often it is repeated in a video.
struct FaceAnalysis {
    Analysis id;
    /// Writes only its own members of the face, so that all analyses may run on one face at once.
    void (*run)(const Analyzer& analyzer, const Picture& picture, Face& face, Workspace& workspace);
    double intervalSeconds;
    /// The interval in seconds if the face's appearance has changed since the last run. 0 ignores such changes.
    double intervalAfterChange = 0;
    int firstRuns = 1; ///< on successive frames, for a face that may be new
    /// After this many runs on a frontal face, more runs add little, and both intervals grow.
    int runsUntilSettled = INT_MAX;
    std::unique_ptr<Smoother> (*makeSmoother)() = nullptr;
    Fields (*fields)(const Analyzer& analyzer) = nullptr;
};

extern const FaceAnalysis expressionAnalysis;
extern const FaceAnalysis eyesAnalysis;
extern const FaceAnalysis ageGenderAnalysis;
extern const FaceAnalysis livenessAnalysis;
extern const FaceAnalysis meshAnalysis;
extern const FaceAnalysis recognitionAnalysis;

/// The slowest comes last, since the graph starts with the work that it was given last.
inline constexpr std::array faceAnalyses{&expressionAnalysis, &eyesAnalysis, &ageGenderAnalysis,
                                         &livenessAnalysis,   &meshAnalysis, &recognitionAnalysis};

/// Returns points in the picture's pixels. The tiny network runs on the detector's box, then the full one on the level
/// square around its points. A `guess` that still fits the detection replaces the first pass.
Landmarks findLandmarks(const Networks& networks, const Picture& picture, const Detection& detection,
                        const Landmarks* guess, Workspace& workspace);

/// The kind of crop that the age, gender and expression networks were trained on.
inline cv::Mat attributeCrop(const Picture& picture, const Face& face, int side) {
    return picture.crop(levelSquare(face.landmarks.value(), 1.2F), side);
}

template <typename Kind>
std::unique_ptr<Smoother> makeSmoother() {
    return std::make_unique<Kind>();
}

} // namespace mien
