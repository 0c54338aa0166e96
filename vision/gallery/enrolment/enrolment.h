#pragma once

#include "vision/gallery/enrolment/samples.h"
#include "vision/pipeline/analyse.h"

// Choosing the face to enrol from a photo.
namespace mien {

/// Gives `sink` each photo's described faces, from left to right, or its error. Uncertain faces that are smaller than a
/// certain face are left out. Uses only the detector and `minFace` of `settings`. Throws Cancelled.
void findFacesToEnrol(const Analyzer& analyzer, std::span<const std::filesystem::path> photos,
                      const AnalysisSettings& settings, const std::function<void(PhotoResult)>& sink,
                      const Progress& progress = {});

struct LargestFace {
    Face face;
    std::vector<Error> warnings;
};

/// The face comes with its descriptors. Throws Error if the photo can't be read or has no face.
LargestFace largestFaceIn(const std::filesystem::path& photo, const Analyzer& analyzer,
                          const AnalysisSettings& settings = {});

void sortFromLeft(std::vector<Face>& faces);

/// The only face, or number `which`, counted from 1. Otherwise throws Error, naming `source` and saying why.
Face chooseFace(const std::vector<Face>& faces, const std::string& source, std::optional<int> which = {});

/// A photo with several faces, one of which should be the person being enrolled.
struct GroupPhoto {
    std::filesystem::path file;
    std::vector<Sample> faces; ///< from left to right

    /// The error that says it isn't clear which face is meant.
    Error refusal() const;
};

GroupPhoto groupPhotoOf(const PhotoResult& photo);

/// Where exactly one face of a photo matches `samples`, moves that face to `samples` and drops the photo.
void adoptMatchingFaces(std::vector<Sample>& samples, std::vector<GroupPhoto>& photos);

} // namespace mien
