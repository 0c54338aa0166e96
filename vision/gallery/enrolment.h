#pragma once

#include "vision/error.h"
#include "vision/faces/analyzer.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// The described faces of a photo, from left to right.
std::vector<Face> facesToEnrol(const Analyzer& analyzer, const cv::Mat& pixels, int minFace = 0);

void sortFromLeft(std::vector<Face>& faces);

/// The only face, or number `which`, counted from 1. Otherwise throws Error, naming `source` and saying why.
Face chooseFace(const std::vector<Face>& faces, const std::string& source, std::optional<int> which = {});

/// The face must be described.
Sample sampleOf(const Face& face, const std::string& origin);

/// What the user should know before adding these samples: that they look like someone else who is enrolled, or
/// unlike the person whose name they are given. The name must be normalised, or empty.
std::vector<Error> warningsFor(const Enrolment& enrolment, const Matcher& matcher);

} // namespace mien
