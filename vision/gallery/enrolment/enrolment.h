#pragma once

#include "vision/gallery/enrolment/samples.h"
#include "vision/pipeline/analyse.h"

// Which face of a photo is the one to enrol.
namespace mien {

/// Gives `sink` each photo's described faces, from left to right, or why it can't be read. Beside a certain face,
/// uncertain ones that are smaller are left out. Of `settings`, only the search counts. Throws Cancelled.
void findFacesToEnrol(const Analyzer& analyzer, std::span<const std::filesystem::path> photos,
                      const AnalysisSettings& settings, const std::function<void(PhotoResult)>& sink,
                      const Progress& progress = {});

struct LargestFace {
    Face face;
    std::vector<Error> warnings;
};

/// Described, to be compared or searched for. Throws Error if the photo can't be read or has no face.
LargestFace largestFaceIn(const std::filesystem::path& photo, const Analyzer& analyzer,
                          const AnalysisSettings& settings = {});

void sortFromLeft(std::vector<Face>& faces);

/// The only face, or number `which`, counted from 1. Otherwise throws Error, naming `source` and saying why.
Face chooseFace(const std::vector<Face>& faces, const std::string& source, std::optional<int> which = {});

/// A photo with several faces, of which one should be a certain person's.
struct GroupPhoto {
    std::filesystem::path file;
    std::vector<Sample> faces; ///< from left to right

    /// Says that it isn't clear which is meant.
    Error refusal() const;
};

GroupPhoto groupPhotoOf(const PhotoResult& photo);

/// Adds to a person's samples the one face of each photo that matches them, and leaves the photos that have no such
/// face.
void adoptMatchingFaces(std::vector<Sample>& samples, std::vector<GroupPhoto>& photos);

} // namespace mien
