#pragma once

#include "vision/faces/geometry.h"

#include <span>
#include <string_view>

namespace mien {

class Workspace;
struct Networks;

/// What a model's descriptors say about identity. A pair's score is their cosine, less the mean of their crowdings.
/// tests/eval/calibrate.py fits the centres and the limits, and docs/accuracy.md has the method and its rates.
struct Calibration {
    const char* centres;    ///< in the data folder: the fitted centres of unrelated faces
    int crowdingNeighbours; ///< a descriptor's crowding is its mean cosine with this many nearest centres,
    float crowdingShare;    ///< times this
    float primaryShare = 0; ///< how many times the primary model's score is added to this model's
    float aloneLimit;       ///< the score that a match needs if nobody else is enrolled
    float galleryLimit;     ///< the score that it needs among many people, plus
    float rivalShare;       ///< this share of the face's mean score with the people who come next
    float mostEasing = 0;   ///< the most margin that unlike rivals add; they mislead about a face of a rare kind
    float groupLimit;       ///< the mean score at which two groups of faces join
    float marginScale;      ///< from this model's scores to margins, which mean the same for every model
    float weight;           ///< of the models that two faces share, the heaviest decides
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

} // namespace mien
