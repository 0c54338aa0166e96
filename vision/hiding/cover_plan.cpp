#include "vision/hiding/cover_plan.h"

namespace mien {

std::optional<PathKey> CoverTrack::at(double seconds) const {
    const auto path = std::ranges::lower_bound(paths, seconds - sameMoment, {},
                                               [](const CoverPath& keys) { return keys.back().seconds; });
    return path == paths.end() ? std::nullopt : keyAt(*path, seconds);
}

int CoverPlan::count(bool visible) const {
    return static_cast<int>(std::ranges::count_if(tracks, [=](const auto& entry) {
        return entry.second.kind != CoverTrack::Kind::Failed && entry.second.isVisible == visible;
    }));
}

std::vector<Cover> CoverPlan::coversAt(double seconds) const {
    std::vector<Cover> covers;
    for (const auto& [number, track] : tracks)
        if (const std::optional<PathKey> key = track.at(seconds))
            covers.push_back({key->box, track.kind == CoverTrack::Kind::Face, key->isSeen, track.isVisible, number});
    return covers;
}

} // namespace mien
