#pragma once

#include "vision/base/error.h"
#include "vision/faces/quality.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// The face must have its descriptors and portrait.
Sample sampleOf(const Face& face, const std::string& origin);

/// How good a sample this view of a tracked face would make, for comparing its views. 0 if it is unfit.
float worthOf(const Face& face);

/// The crop as BGR. Empty if there is none, or it can't be decoded.
cv::Mat pixelsOf(const Sample& sample);

/// What makes a sample poor, as far as its crop shows. One without a crop has no flaw.
Flaw flawOf(const Sample& sample);

/// Groups samples by whose face they show. Returns indices, the largest group first.
std::vector<std::vector<std::size_t>> groupByFace(std::span<const Sample> samples);

/// For each sample, whether it is outside the largest group of `groupByFace`.
std::vector<bool> oddOnesOut(std::span<const Sample> samples);

/// Warns of samples that are poor or show a different face from the rest. Each warning names its file.
std::vector<Error> doubtsAbout(const Enrolment& enrolment);

/// Warns if the samples look like another enrolled person, or unlike the person who has that name. The name must be
/// normalised, or empty.
std::vector<Error> warningsFor(const Enrolment& enrolment, const Matcher& matcher);

/// Warns of new names that differ from another only in case, accents or spacing.
std::vector<Error> warningsOfSimilarNames(std::span<const Enrolment> enrolments, std::span<const Person> enrolled);

/// Advises more samples if the person has few, counting these, and other people resemble them.
std::optional<Error> adviceOnSamples(const Enrolment& enrolment, const Matcher& matcher, bool areEnrolled = false);
/// The same, in one message, for people who have just been added. Nothing for more than a thousand.
std::optional<Error> adviceOnSamples(std::span<const Enrolment> added, const Gallery& gallery);

} // namespace mien
