#include "vision/hiding/track_edits.h"

#include "vision/hiding/box_follower.h"
#include "vision/hiding/tuning.h"
#include "vision/media/video/frame_reader.h"

namespace mien {
namespace {

/// A key for each frame from `start` to the time `towards`, until the box is lost.
CoverPath followedFrom(FrameReader& reader, const Frame& start, const cv::Rect2f& box, double towards,
                       const Progress& progress) {
    Glimpse previous(start);
    BoxFollower follower(previous, box);
    const int direction = towards > start.seconds ? 1 : -1;
    const double longest = std::abs(std::clamp(towards, 0.0, reader.duration()) - start.seconds);
    CoverPath path;
    for (;;) {
        progress.throwIfCancelled();
        const Glimpse next(reader.step(previous.seconds(), direction));
        if (next.seconds() == previous.seconds() || (towards - next.seconds()) * direction < sameMoment ||
            !follower.follow(next, next.moveSince(previous)) || follower.secondsLost() > hiding.drawnGraceSeconds)
            return path;
        path.push_back({next.seconds(), follower.box()});
        progress.report(std::min(std::abs(next.seconds() - start.seconds) / std::max(longest, 1e-3), 1.0));
        previous = next;
    }
}

/// The key at `seconds`, inserted by interpolation if there is none.
CoverPath::iterator ensureKey(CoverPath& path, double seconds) {
    const PathKey key = keyAt(path, seconds).value();
    const auto place = std::ranges::lower_bound(path, key.seconds, {}, &PathKey::seconds);
    return place->seconds == key.seconds ? place : path.insert(place, key);
}

CoverTrack mirroredInTime(CoverTrack track) {
    std::ranges::reverse(track.paths);
    for (CoverPath& path : track.paths) {
        std::ranges::reverse(path);
        for (PathKey& key : path)
            key.seconds = -key.seconds;
    }
    return track;
}

/// The times of the key frames before and after that time, which are infinite if there is none.
std::pair<double, double> keyFramesAround(const CoverPath& path, double seconds) {
    std::pair<double, double> around(-INFINITY, INFINITY);
    for (const PathKey& key : path) {
        if (key.isPinned && key.seconds < seconds - sameMoment)
            around.first = key.seconds;
        if (key.isPinned && key.seconds > seconds + sameMoment)
            around.second = std::min(around.second, key.seconds);
    }
    return around;
}

/// Follows the box both ways, up to the times in `between`. The key at `seconds` is pinned.
CoverPath followedBothWays(const std::filesystem::path& file, double seconds, const cv::Rect2f& box,
                           std::pair<double, double> between, const Progress& progress) {
    FrameReader reader(file);
    const Frame start = reader.at(seconds);
    CoverPath keys = followedFrom(reader, start, box, between.first, progress.part(0, 0.5));
    std::ranges::reverse(keys);
    keys.push_back({start.seconds, box});
    std::ranges::copy(followedFrom(reader, start, box, between.second, progress.part(0.5, 1)),
                      std::back_inserter(keys));

    PathSteadier steadier;
    for (const PathKey& key : keys)
        steadier.add(key);
    CoverPath path = steadier.finish();
    *ensureKey(path, start.seconds) = {.seconds = start.seconds, .box = box, .isPinned = true};
    return path;
}

/// Adds a path to a track. Where the track has a box already, the two must be on one thing, and that box grows to hold
/// both. Returns false if they aren't.
bool absorb(CoverTrack& track, CoverPath path) {
    for (auto own = track.paths.begin(); own != track.paths.end();) {
        if (!keyAt(*own, path.front().seconds) && !keyAt(path, own->front().seconds)) {
            ++own;
            continue;
        }
        CoverPath both;
        std::ranges::merge(*own, path, std::back_inserter(both), {}, &PathKey::seconds, &PathKey::seconds);
        const auto areAtOnce = [](const PathKey& a, const PathKey& b) { return b.seconds - a.seconds <= sameMoment; };
        both.erase(std::unique(both.begin(), both.end(), areAtOnce), both.end());
        for (PathKey& key : both) {
            const cv::Rect2f a = keyAt(*own, key.seconds).value_or(key).box;
            const cv::Rect2f b = keyAt(path, key.seconds).value_or(key).box;
            if ((a & b).empty())
                return false;
            key.box = a | b;
        }
        path = std::move(both);
        own = track.paths.erase(own);
    }
    return track.insert(path);
}

/// The box then glides from one path's end to the next one's start, if that is near in time and place.
void bridgeShortGaps(CoverTrack& track) {
    for (std::size_t next = track.paths.size() - 1; next > 0; --next) {
        CoverPath& before = track.paths[next - 1];
        const CoverPath& after = track.paths[next];
        if (after.front().seconds - before.back().seconds > hiding.longestReach ||
            cv::norm(centreOf(after.front().box) - centreOf(before.back().box)) > 4 * before.back().box.height)
            continue;
        before.back().isSeen = false;
        before.insert(before.end(), after.begin(), after.end());
        track.paths.erase(track.paths.begin() + static_cast<std::ptrdiff_t>(next));
    }
}

} // namespace

CoverTrack drawnTrack(const std::filesystem::path& file, double seconds, const cv::Rect2f& box,
                      const Progress& progress) {
    const CoverPath path = followedBothWays(file, seconds, box, {-INFINITY, INFINITY}, progress);
    return {.kind = CoverTrack::Kind::Drawn,
            .paths = {path},
            .portraitSeconds = std::ranges::find(path, true, &PathKey::isPinned)->seconds};
}

CoverTrack followedAgain(CoverTrack track, const std::filesystem::path& file, double seconds,
                         const Progress& progress) {
    CoverPath& path = track.paths.front();
    const std::optional<PathKey> start = keyAt(path, seconds);
    if (!start || track.paths.size() > 1)
        return track;
    const CoverPath fresh = followedBothWays(file, seconds, start->box, keyFramesAround(path, seconds), progress);
    std::erase_if(path, [&](const PathKey& key) { return keyAt(fresh, key.seconds).has_value(); });
    path.insert(std::ranges::lower_bound(path, seconds, {}, &PathKey::seconds), fresh.begin(), fresh.end());
    return track;
}

CoverTrack withKeyFrame(CoverTrack track, double seconds, const cv::Rect2f& box) {
    const auto found =
        std::ranges::find_if(track.paths, [=](const CoverPath& path) { return keyAt(path, seconds).has_value(); });
    if (found == track.paths.end())
        return track;
    CoverPath& path = *found;
    const PathKey old = *ensureKey(path, seconds);

    const double fading = track.isFound() ? hiding.adjustmentSeconds : 1e12;
    const auto [before, after] = keyFramesAround(path, old.seconds);
    const double from = std::max(before, old.seconds - fading);
    const double to = std::min(after, old.seconds + fading);
    for (const double end : {from, to})
        if (keyAt(path, end))
            ensureKey(path, end);

    for (PathKey& key : path) {
        const double end = key.seconds < old.seconds ? from : to;
        const auto share = static_cast<float>(std::max((end - key.seconds) / (end - old.seconds), 0.0));
        if (share > 0)
            key.box = boxAround(centreOf(key.box) + (centreOf(box) - centreOf(old.box)) * share,
                                {key.box.width * std::lerp(1.0F, box.width / old.box.width, share),
                                 key.box.height * std::lerp(1.0F, box.height / old.box.height, share)});
    }
    *ensureKey(path, seconds) = {old.seconds, box, old.isSeen, true, old.head};
    return track;
}

std::optional<CoverTrack> joinedTrack(std::vector<CoverTrack> tracks) {
    std::ranges::sort(tracks, {}, &CoverTrack::start);
    CoverTrack joined = tracks.front();
    for (const CoverTrack& track : std::span(tracks).subspan(1)) {
        if (track.kind == CoverTrack::Kind::Failed || joined.kind == CoverTrack::Kind::Failed ||
            track.isFound() != joined.isFound())
            return std::nullopt;
        for (const CoverPath& path : track.paths)
            if (!absorb(joined, path))
                return std::nullopt;
        joined.kind = std::min(joined.kind, track.kind);
        // Joining never uncovers anything.
        joined.isVisible = joined.isVisible && track.isVisible;
        joined.isConfirmed = joined.isConfirmed && track.isConfirmed;
        joined.name = joined.name.empty() ? track.name : joined.name;
        joined.confidence = std::max(joined.confidence, track.confidence);
    }
    bridgeShortGaps(joined);
    return joined;
}

std::optional<CoverTrack> endingAt(CoverTrack track, double seconds) {
    const auto later = std::ranges::upper_bound(track.paths, seconds + sameMoment, {},
                                                [](const CoverPath& path) { return path.front().seconds; });
    if (later == track.paths.begin())
        return std::nullopt;
    CoverPath& last = *std::prev(later);
    if (keyAt(last, seconds)) {
        last = partOf(last, last.front().seconds, seconds);
        track.paths.erase(later, track.paths.end());
    } else {
        last.back().isSeen = false;
        last.push_back({.seconds = seconds, .box = last.back().box, .head = last.back().head});
    }
    return track;
}

std::optional<CoverTrack> startingAt(CoverTrack track, double seconds) {
    const std::optional<CoverTrack> cut = endingAt(mirroredInTime(std::move(track)), -seconds);
    return cut ? std::optional(mirroredInTime(*cut)) : std::nullopt;
}

} // namespace mien
