#pragma once

#include "vision/base/error.h"
#include "vision/hiding/cover_plan.h"
#include "vision/hiding/visibility.h"
#include "vision/pipeline/frame_result.h"

// What the user must know of a plan, in words that the window can translate.
namespace mien {

/// Such as "1:05.2".
std::string momentText(double seconds);

/// A line for each face that is left visible, with where and for how long, and for each that only resembles a kept
/// person.
std::vector<Error> visibleFacesOf(const CoverPlan& plan);

/// `visibleFacesOf` for a live source, which has no plan: a line for each kept person who was seen.
class VisibleTally {
public:
    void add(const FrameResult& result, const Visibility& visibility);
    std::vector<Error> lines() const;

private:
    struct Entry {
        cv::Point place;
        double first;
        double last = 0;
        double seconds = 0;
    };

    std::map<std::string, Entry> entries_;
    std::optional<double> latest_;
};

/// Warns of frames that couldn't be searched, or that no face is hidden at all.
std::vector<Error> warningsOf(const CoverPlan& plan, const std::string& file);

} // namespace mien
