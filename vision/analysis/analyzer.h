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
    int cores = 0;                                       ///< 0 for all
    RecognitionModels recognition = recognitionModels(); ///< must include the primary model
};

/// Tells the user what a basic build lacks and how to get a full one. Empty in a full build.
std::optional<Error> noticeOfBasicBuild();

/// The networks and the threads that all sources share. Photos, video and enrolment all go through it, so their
/// descriptors compare. It keeps nothing between calls, and any number of threads may use it.
class Analyzer {
public:
    /// Loads the networks from the data folder.
    explicit Analyzer(const AnalyzerOptions& options = {});

    /// A copy that shares the networks, for the threads of `forEachInBackground`. Its parallel loops stay on the
    /// calling thread, since the shared workers don't run at that low priority.
    Analyzer forBackground() const;
    bool isForBackground() const { return isForBackground_; }

    const Networks& networks() const;
    RecognitionModels recognition() const { return recognition_; }
    /// The fields of all analyses, in the order of `Analysis`.
    const Fields& fields() const { return fields_; }

    /// `name` is "mtcnn", "yunet" or "both"; empty means MTCNN for video and both for photos. Falls back to MTCNN if
    /// this build lacks the detector.
    const FaceDetector& detector(const std::string& name = {}, Medium medium = Medium::Video) const;
    /// Like `detector`, but also searches the picture rotated and brightened. An empty name means both.
    const FaceDetector& hidingDetector(const std::string& name) const;
    /// Not thread-safe: call it before the analyzer is shared.
    const FaceDetector& addDetector(const std::string& name, std::unique_ptr<FaceDetector> detector);

    int cores() const;
    /// Calls `work` so that its parallel loops, and any flow graph that it builds, run on the shared threads.
    void inArena(const std::function<void()>& work) const;

    /// Sets the landmarks and the pose. `guess`, such as the last frame's points, saves the first of two passes.
    void locate(const Picture& picture, Face& face, const Landmarks* guess = nullptr) const;

    /// The face needs its landmarks.
    void run(const FaceAnalysis& analysis, const Picture& picture, Face& face) const;

    /// Finds the landmarks and runs `analyses`. Does nothing if the set is empty. The mesh needs a full build.
    void analyseFace(const Picture& picture, Face& face, Analyses analyses,
                     const AnalysisSettings& settings = {}) const;

    /// All the faces of a still picture, largest first and without names.
    std::vector<Face> analyse(const cv::Mat& pixels, const AnalysisSettings& settings = {}) const;

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
    RecognitionModels recognition_;
    Fields fields_;
    bool isForBackground_ = false;
};

} // namespace mien
