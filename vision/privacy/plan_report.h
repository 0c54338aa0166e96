#pragma once

#include "vision/error.h"
#include "vision/privacy/cover_plan.h"

// What the user must know of a plan, in words that the window can translate.
namespace mien {

/// Such as "1:05.2".
std::string momentText(double seconds);

/// A line for each face that is left visible, with where and for how long, and for each that only resembles a kept
/// person.
std::vector<Error> visibleFacesOf(const CoverPlan& plan);

/// Of frames that are hidden whole, or that nothing is hidden at all.
std::vector<Error> warningsOf(const CoverPlan& plan, const std::string& file);

} // namespace mien
