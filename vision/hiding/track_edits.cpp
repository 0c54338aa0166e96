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

    const double fading = track.kind == CoverTrack::Kind::Face ? hiding.adjustmentSeconds : 1e12;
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
    *ensureKey(path, seconds) = {old.seconds, box, old.isSeen, true};
    return track;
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
        last.push_back({seconds, last.back().box});
    }
    return track;
}

std::optional<CoverTrack> startingAt(CoverTrack track, double seconds) {
    const std::optional<CoverTrack> cut = endingAt(mirroredInTime(std::move(track)), -seconds);
    return cut ? std::optional(mirroredInTime(*cut)) : std::nullopt;
}

} // namespace mien
