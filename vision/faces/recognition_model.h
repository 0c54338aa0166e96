#pragma once

#include "vision/faces/geometry.h"

#include <span>
#include <string_view>

namespace mien {

class Workspace;
struct Networks;

/// What a model's distances mean. A score is the distance of two descriptors at unit length, less the mean of their
/// crowding; lower is more alike. docs/accuracy.md has the method and its measured rates.
struct Calibration {
    const char* centres;    ///< in the data folder: the fitted centres of unrelated faces
    int crowdingNeighbours; ///< a descriptor's crowding is its mean distance to this many nearest centres
    float usualCrowding;    ///< its mean among unrelated faces
    float galleryLimit;     ///< the score that earns a name, before the gallery's size is allowed for
    float limitPerDecade;   ///< by how much that falls for ten times as many people
    float pairLimit;        ///< the score at which two faces are one person's
    float marginScale;      ///< from this model's scores to margins, which mean the same for every model
    float weight;           ///< its say among the models that two faces share
    float sameInVideo;      ///< the Euclidean distance below which two views, seconds apart, are surely one person
};

/// All that is particular to one embedding network.
struct RecognitionModel {
    std::string_view id; ///< stored beside each descriptor, so it names the weights too
    int size;            ///< numbers in a descriptor
    int side;            ///< of its aligned crop, in pixels
    Square (*align)(const Landmarks& points);
    /// `crop` is BGR, and black beyond the picture. A repeated border would pass for part of the face.
    std::vector<float> (*embed)(const Networks& networks, const cv::Mat& crop, Workspace& workspace);
    Calibration calibration;
};

using RecognitionModels = std::span<const RecognitionModel* const>;

/// A mean in which each model counts by its weight.
class ModelMean {
public:
    void add(const RecognitionModel& model, float value) {
        sum_ += model.calibration.weight * value;
        weight_ += model.calibration.weight;
    }
    float valueOr(float none) const { return weight_ > 0 ? sum_ / weight_ : none; }

private:
    float sum_ = 0;
    float weight_ = 0;
};

} // namespace mien
