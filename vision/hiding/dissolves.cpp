#include "vision/hiding/dissolves.h"

#include "vision/tracking/tuning.h"

namespace mien {
namespace {

/// For so long in the middle of a dissolve, neither face may be recognised.
constexpr double longestDoubt = 1.5;

} // namespace

void Dissolves::add(const Ownership::Part& part) {
    const CoverPath& path = part.cover.paths.front();
    const auto boxAt = [&](double seconds) { return keyAt(path, seconds).value_or(path.front()).box; };
    if (part.beginsAbruptly)
        cuts_.emplace(part.firstSeen, boxAt(part.firstSeen));
    if (part.cover.isVisible || part.face.empty())
        return;
    firstViews_.emplace(part.firstSeen, Edge{boxAt(part.firstSeen), part.face});
    lastViews_.emplace(part.lastSeen, Edge{boxAt(part.lastSeen), part.face});
}

std::optional<cv::Rect2f> Dissolves::otherFaceAt(const Edges& edges, const PathKey& end,
                                                 const Descriptors& face) const {
    constexpr double aFrame = 0.05;
    const auto isHere = [&](const auto& cut) { return !cut.second || !(*cut.second & end.box).empty(); };
    for (auto edge = edges.lower_bound(end.seconds - longestDoubt);
         edge != edges.upper_bound(end.seconds + longestDoubt); ++edge) {
        const auto [from, to] = std::minmax(edge->first, end.seconds);
        if (!(edge->second.box & end.box).empty() && separation(edge->second.face, face) > tuning.probablyAnother &&
            std::none_of(cuts_.lower_bound(from - aFrame), cuts_.upper_bound(to + aFrame), isHere))
            return edge->second.box;
    }
    return std::nullopt;
}

std::optional<CoverTrack> Dissolves::takeFrom(CoverTrack& visible, const Descriptors& face) const {
    constexpr double betweenFrames = 5 * sameMoment;
    CoverTrack hidden{.name = visible.name};
    CoverTrack rest = visible;
    for (const auto& [edges, direction] : {std::pair(&firstViews_, 1), std::pair(&lastViews_, -1)}) {
        for (const CoverPath& path : visible.paths) {
            const PathKey& end = direction > 0 ? path.back() : path.front();
            // If the kept person is soon back, someone has only passed by.
            const std::optional<cv::Rect2f> other =
                visible.at(end.seconds + direction * longestDoubt) ? std::nullopt : otherFaceAt(*edges, end, face);
            if (!other)
                continue;
            const auto [from, to] = std::minmax({end.seconds, end.seconds - direction * hiding.dissolveSeconds});
            for (const CoverPath& whole : std::exchange(rest.paths, {})) {
                CoverPath taken = partOf(whole, from, to);
                for (PathKey& key : taken)
                    std::tie(key.box, key.isSeen) = std::pair(key.box | *other, true);
                for (const CoverPath& left :
                     {partOf(whole, -INFINITY, from - betweenFrames), partOf(whole, to + betweenFrames, INFINITY)})
                    if (!left.empty())
                        rest.paths.push_back(left);
                if (!taken.empty())
                    hidden.insert(taken);
            }
        }
    }
    if (hidden.paths.empty())
        return std::nullopt;
    hidden.portraitSeconds = hidden.start();
    visible = std::move(rest);
    return hidden;
}

} // namespace mien
