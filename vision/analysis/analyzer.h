#pragma once

#include "models/core/precision.h"
#include "vision/analysis/face_analysis.h"
#include "vision/analysis/settings.h"
#include "vision/base/error.h"

#include <filesystem>
#include <functional>

namespace mien {

struct AnalyzerOptions {
    std::filesystem::path expressionModel = {}; ///< the user's own classifier, if any
    Precision precision = Precision::Reduced;
    int cores = 0;                                     ///< 0 for all
    RecognitionModels recognition = recognitionModels; ///< must include the primary model
};

/// What a basic build lacks and how to get it, for the user. Nothing in a full build.
std::optional<Error> noticeOfBasicBuild();

/// The networks and the threads that all sources share. Photos, video and enrolment all go through it, so their
/// descriptors compare. It keeps nothing between calls, and any number of threads may use it.
class Analyzer {
public:
    /// Loads the networks from the data folder.
    explicit Analyzer(const AnalyzerOptions& options = {});

    /// The same networks, for the threads of `forEachInBackground`. It keeps its parallel loops to the calling thread,
    /// since the shared workers don't run at that low priority.
    Analyzer forBackground() const;
    bool isForBackground() const { return isForBackground_; }

    const Networks& networks() const;
    RecognitionModels recognition() const;
    /// Those of all analyses, in the order of `Analysis`.
    const Fields& fields() const;

    /// "mtcnn", "yunet" or "both". Without a name it is MTCNN for video, and both for photos. MTCNN stands in for one
    /// that this Mien lacks.
    const FaceDetector& detector(const std::string& name = {}, Medium medium = Medium::Video) const;
    /// The same, searching all round. Without a name it is both.
    const FaceDetector& hidingDetector(const std::string& name) const;
    /// Only before the analyzer is shared.
    const FaceDetector& addDetector(const std::string& name, std::unique_ptr<FaceDetector> detector);

    int cores() const;
    /// Calls `work` so that its parallel loops, and any flow graph that it builds, run on the shared threads.
    void inArena(const std::function<void()>& work) const;

    /// Sets the landmarks and the pose. `guess`, such as the last frame's points, saves the first of two passes.
    void locate(const Picture& picture, Face& face, const Landmarks* guess = nullptr) const;

    /// The face needs its landmarks.
    void run(const FaceAnalysis& analysis, const Picture& picture, Face& face) const;

    /// Locates a detected face and runs these analyses, unless there are none.
    void analyseFace(const Picture& picture, Face& face, Analyses analyses) const;

    /// All the faces of a still picture, largest first and without names.
    std::vector<Face> analyse(const cv::Mat& pixels, const AnalysisSettings& settings = {}) const;

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
    bool isForBackground_ = false;
};

} // namespace mien
