#pragma once

#include "vision/faces/geometry.h"

#include <span>
#include <string_view>

namespace mien {

class Workspace;
struct Networks;

/// What a model's distances mean. A score is the distance between two unit-length descriptors, minus the mean of their
/// crowding; lower is more alike. docs/accuracy.md has the method and its measured rates.
struct Calibration {
    const char* centres;    ///< in the data folder: the fitted centres of unrelated faces
    int crowdingNeighbours; ///< a descriptor's crowding is its mean distance to this many nearest centres
    float usualCrowding;    ///< the mean crowding of unrelated faces
    float galleryLimit;     ///< the highest score that gets a name, before adjusting for the gallery's size
    float limitPerDecade;   ///< how much `galleryLimit` falls for ten times as many people
    float pairLimit;        ///< the highest score at which two faces count as one person
    float marginScale;      ///< from this model's scores to margins, which mean the same for every model
    float weight;           ///< in the mean over the models that two faces share
    float sameInVideo;      ///< the Euclidean distance below which two views, seconds apart, are surely one person
};

/// Everything that is specific to one embedding network.
struct RecognitionModel {
    std::string_view id; ///< stored with each descriptor, so it must identify the weights too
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
