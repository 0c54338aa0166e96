#pragma once

#include "vision/gallery/gallery.h"

#include <iosfwd>

// The JSON of face-api.js's FaceMatcher.
namespace mien {

/// Reads {"labeledDescriptors": [{"label", "descriptors"}]}, or the bare list. A descriptor is a list of 128 numbers,
/// or an object with the keys "0" to "127". Throws Error, naming `name` and the entry at fault.
std::vector<Enrolment> readFaceApiJson(std::istream& input, const std::string& name);

void writeFaceApiJson(std::ostream& output, std::span<const Enrolment> everyone);

} // namespace mien
