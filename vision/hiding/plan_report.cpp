#include "vision/hiding/plan_report.h"

namespace mien {
namespace {

double secondsOf(const CoverTrack& track, const CoverPlan& plan) {
    double seconds = 0;
    for (const CoverPath& path : track.paths)
        seconds += path.back().seconds - path.front().seconds + plan.frameSeconds();
    return seconds;
}

std::string lengthText(double seconds) {
    return cv::format(seconds < 1 ? "%.2f" : "%.1f", seconds);
}

} // namespace

std::string momentText(double seconds) {
    const int tenths = static_cast<int>(std::clamp(seconds, 0.0, 1e7) * 10 + 0.01);
    return tenths < 36'000
               ? cv::format("%d:%02d.%d", tenths / 600, tenths / 10 % 60, tenths % 10)
               : cv::format("%d:%02d:%02d.%d", tenths / 36'000, tenths / 600 % 60, tenths / 10 % 60, tenths % 10);
}

std::vector<Error> visibleFacesOf(const CoverPlan& plan) {
    std::vector<Error> lines;
    for (const auto& [number, track] : plan.tracks) {
        if (!track.isFound() || !plan.uses(track) || (!track.isVisible && track.name.empty()))
            continue;
        const cv::Point place = centreOf(track.portrait().box);
        const std::vector<std::string> facts{track.name.empty() ? '#' + std::to_string(number) : track.name,
                                             std::to_string(place.x),
                                             std::to_string(place.y),
                                             lengthText(secondsOf(track, plan)),
                                             momentText(track.start()),
                                             momentText(track.end() + plan.frameSeconds())};
        if (plan.frames == 1)
            lines.push_back(track.isVisible ? Error("Left visible: %1, at x %2, y %3.", facts)
                                            : Error("Hidden, though it may be %1: the face at x %2, y %3.", facts));
        else if (track.isVisible)
            lines.push_back(Error("Left visible: %1, near x %2, y %3, for %4 s between %5 and %6.", facts));
        else
            lines.push_back(
                Error("Hidden, though it may be %1: the face near x %2, y %3, for %4 s between %5 and %6.", facts));
    }
    return lines;
}

void VisibleTally::add(const FrameResult& result, const Visibility& visibility) {
    const double now = result.frame.seconds;
    const double elapsed = now - std::exchange(latest_, now).value_or(now);
    for (const Face& face : result.faces) {
        if (!face.identity || !visibility.shows(face))
            continue;
        Entry& entry =
            entries_.try_emplace(face.identity->name, Entry{centreOf(face.detection.box), now}).first->second;
        entry.last = now;
        entry.seconds += std::clamp(elapsed, 0.0, 1.0); // a longer step is an outage
    }
}

std::vector<Error> VisibleTally::lines() const {
    std::vector<Error> lines;
    lines.reserve(entries_.size());
    for (const auto& [name, entry] : entries_)
        lines.push_back(Error("Left visible: %1, near x %2, y %3, for %4 s between %5 and %6.",
                              {name, std::to_string(entry.place.x), std::to_string(entry.place.y),
                               lengthText(entry.seconds), momentText(entry.first), momentText(entry.last)}));
    return lines;
}

std::vector<Error> warningsOf(const CoverPlan& plan, const std::string& file) {
    std::vector<Error> warnings;
    for (const auto& [number, track] : plan.tracks) {
        if (track.kind != CoverTrack::Kind::Failed)
            continue;
        const std::vector<std::string> facts{file, lengthText(secondsOf(track, plan)), momentText(track.start()),
                                             momentText(track.end() + plan.frameSeconds())};
        warnings.push_back(
            track.isVisible
                ? Error("Frames of %1 couldn't be searched, and are left visible: %2 s between %3 and %4.", facts)
                : Error("Frames of %1 couldn't be searched, and are hidden whole: %2 s between %3 and %4.", facts));
    }
    if (warnings.empty() && plan.count(false) == 0)
        warnings.push_back(Error("No face was hidden in %1.", {file}));
    return warnings;
}

} // namespace mien
