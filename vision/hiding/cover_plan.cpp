#include "vision/hiding/cover_plan.h"

namespace mien {

std::optional<PathKey> CoverTrack::at(double seconds) const {
    const auto path = std::ranges::lower_bound(paths, seconds - sameMoment, {},
                                               [](const CoverPath& keys) { return keys.back().seconds; });
    return path == paths.end() ? std::nullopt : keyAt(*path, seconds);
}

bool CoverTrack::insert(const CoverPath& path) {
    const auto next = std::ranges::lower_bound(paths, path.front().seconds - sameMoment, {},
                                               [](const CoverPath& keys) { return keys.back().seconds; });
    if (next != paths.end() && next->front().seconds <= path.back().seconds + sameMoment)
        return false;
    paths.insert(next, path);
    return true;
}

int CoverPlan::count(bool visible) const {
    return static_cast<int>(std::ranges::count_if(tracks, [&](const auto& entry) {
        return uses(entry.second) && entry.second.kind != CoverTrack::Kind::Failed && entry.second.isVisible == visible;
    }));
}

int CoverPlan::count(bool (CoverTrack::*counts)() const) const {
    return static_cast<int>(std::ranges::count_if(
        tracks, [&](const auto& entry) { return uses(entry.second) && (entry.second.*counts)(); }));
}

std::vector<Cover> CoverPlan::coversAt(double seconds) const {
    std::vector<Cover> covers;
    for (const auto& [number, track] : tracks)
        if (const std::optional<PathKey> key = track.at(seconds); key && uses(track))
            covers.push_back({key->box, track.isFound(), key->isSeen, track.isVisible, number, key->head});
    if (wrapsAround)
        repeatAcrossSeam(covers, size.width);
    return covers;
}

} // namespace mien
