#pragma once

#include "vision/faces/detector.h"

namespace mien {

/// Every step of analysing a face. Photos, video and enrolment all go through it, so their descriptors compare.
/// It keeps nothing between calls, and any number of threads may use it.
class Analyzer {
public:
    /// Loads the networks from the data folder. `expressionModel` may be empty.
    explicit Analyzer(const std::filesystem::path& expressionModel = {}, Precision precision = Precision::Reduced);

    const Networks& networks() const { return networks_; }
    const Detector& detector() const { return detector_; }

    /// Sets the landmarks and the pose. `guess`, such as the last frame's points, saves the first of two passes.
    void locate(const Picture& picture, Face& face, const Landmarks* guess = nullptr) const;

    // These need the landmarks. Each writes only its own members, so all three may work on one face at once.

    /// Sets the chip, the quality and the descriptor.
    void describe(const Picture& picture, Face& face) const;
    void estimateAgeAndGender(const Picture& picture, Face& face) const;
    void estimateExpression(const Picture& picture, Face& face) const;

    /// The mean of the descriptors of an aligned chip and its mirror image.
    Descriptor embed(const cv::Mat& chip) const;

    /// All the faces of a still picture, largest first. `minFace` 0 suits the picture's size.
    std::vector<Face> analyse(const cv::Mat& pixels, Analyses analyses = {}, int minFace = 0,
                              Detector::Thresholds thresholds = Detector::usual) const;

private:
    Landmarks findPoints(const DenseNet& network, const Picture& picture, const Square& square) const;

    Networks networks_;
    mutable WorkspacePool workspaces_;
    Detector detector_;
};

} // namespace mien
