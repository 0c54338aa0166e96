#pragma once

#include "vision/gallery/gallery.h"
#include "vision/pipeline/analyse.h"

namespace mien {

/// Gives `sink` each photo's described faces, from left to right, or why it can't be read. Throws Cancelled.
void findFacesToEnrol(const Analyzer& analyzer, std::span<const std::filesystem::path> photos, int minFace,
                      const std::function<void(PhotoResult)>& sink, const Progress& progress = {});

void sortFromLeft(std::vector<Face>& faces);

/// The only face, or number `which`, counted from 1. Otherwise throws Error, naming `source` and saying why.
Face chooseFace(const std::vector<Face>& faces, const std::string& source, std::optional<int> which = {});

/// The face must be described.
Sample sampleOf(const Face& face, const std::string& origin);

/// What the user should know before adding these samples: that they look like someone else who is enrolled, or
/// unlike the person whose name they are given. The name must be normalised, or empty.
std::vector<Error> warningsFor(const Enrolment& enrolment, const Matcher& matcher);

} // namespace mien
