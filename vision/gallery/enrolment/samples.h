#pragma once

#include "vision/base/error.h"
#include "vision/faces/quality.h"
#include "vision/gallery/gallery.h"

// Making samples, and judging them.
namespace mien {

/// The face must be described.
Sample sampleOf(const Face& face, const std::string& origin);

/// The crop as BGR. Empty if there is none, or it can't be decoded.
cv::Mat pixelsOf(const Sample& sample);

/// What makes a sample poor, as far as its crop shows. One without a crop has no flaw.
Flaw flawOf(const Sample& sample);

/// Sorts samples by whose face they show: their indices, the largest group first.
std::vector<std::vector<std::size_t>> groupByFace(std::span<const Sample> samples);

/// For each sample, whether it is unlike most of the others.
std::vector<bool> oddOnesOut(std::span<const Sample> samples);

/// That samples under one name are poor or show different faces, each naming its file.
std::vector<Error> doubtsAbout(const Enrolment& enrolment);

/// That the samples look like someone else who is enrolled, or unlike the person whose name they are given. The name
/// must be normalised, or empty.
std::vector<Error> warningsFor(const Enrolment& enrolment, const Matcher& matcher);

} // namespace mien
