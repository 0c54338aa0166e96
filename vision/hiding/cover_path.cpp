#include "vision/hiding/cover_path.h"

#include "vision/faces/geometry.h"
#include "vision/hiding/tuning.h"

namespace mien {
namespace {

constexpr int marginTolerance = 8; ///< in percent of the face

PathKey keyBetween(const PathKey& before, const PathKey& after, double seconds) {
    const auto share = static_cast<float>((seconds - before.seconds) / (after.seconds - before.seconds));
    const cv::Rect2f& a = before.box;
    const cv::Rect2f& b = after.box;
    PathKey key{seconds,
                {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share), std::lerp(a.width, b.width, share),
                 std::lerp(a.height, b.height, share)},
                before.isSeen};
    std::ranges::transform(before.head.percents, after.head.percents, key.head.percents.begin(),
                           [=](float from, float to) { return cv::saturate_cast<uchar>(std::lerp(from, to, share)); });
    return key;
}

std::span<const PathKey> keysAround(const CoverPath& keys, std::size_t index, double seconds) {
    const double now = keys[index].seconds;
    return {std::ranges::lower_bound(keys, now - seconds - sameMoment, {}, &PathKey::seconds),
            std::ranges::upper_bound(keys, now + seconds + sameMoment, {}, &PathKey::seconds)};
}

cv::Rect2f meanBoxOf(std::span<const PathKey> keys) {
    cv::Vec4f sum;
    for (const PathKey& key : keys)
        sum += cv::Vec4f(key.box.x, key.box.y, key.box.width, key.box.height);
    sum /= static_cast<float>(keys.size());
    return {sum[0], sum[1], sum[2], sum[3]};
}

PathKey steadiedKey(const CoverPath& keys, std::size_t index) {
    PathKey key = keys[index];
    // A symmetric window doesn't lag behind a moving face.
    const double even =
        std::min({hiding.centreSeconds, key.seconds - keys.front().seconds, keys.back().seconds - key.seconds});
    cv::Point2f shift = centreOf(meanBoxOf(keysAround(keys, index, even))) - centreOf(key.box);
    shift *= std::min(1.0, hiding.mostShift * key.box.height / std::max(cv::norm(shift), 1e-6));
    const std::span<const PathKey> near = keysAround(keys, index, hiding.sizeSeconds);
    const cv::Rect2f mean = meanBoxOf(near);
    constexpr float leastShare = 0.9F;
    key.box = boxAround(centreOf(key.box) + shift, {std::max(mean.width, leastShare * key.box.width),
                                                    std::max(mean.height, leastShare * key.box.height)});
    // Each margin is its mean, but never much less than it is now.
    cv::Vec4f margins;
    for (const PathKey& other : near)
        margins += cv::Vec4f(cv::Vec4b(other.head.percents.data())) / static_cast<float>(near.size());
    for (int side = 0; std::uint8_t & percent : key.head.percents)
        percent = std::max(cvRound(margins[side++]), percent - marginTolerance);
    return key;
}

bool liesOnTheWay(const PathKey& key, const PathKey& from, const PathKey& to) {
    const PathKey between = keyBetween(from, to, key.seconds);
    const cv::Rect2f& box = between.box;
    const double error = std::max(cv::norm(box.tl() - key.box.tl()), cv::norm(box.br() - key.box.br()));
    return key.isSeen == from.isSeen && error <= hiding.keyTolerance * key.box.height &&
           std::ranges::equal(key.head.percents, between.head.percents,
                              [](int a, int b) { return std::abs(a - b) <= marginTolerance; });
}

} // namespace

std::optional<PathKey> keyAt(const CoverPath& path, double seconds) {
    const auto next = std::ranges::lower_bound(path, seconds - sameMoment, {}, &PathKey::seconds);
    if (next != path.end() && next->seconds <= seconds + sameMoment)
        return *next;
    if (next == path.begin() || next == path.end())
        return std::nullopt;
    return keyBetween(*std::prev(next), *next, seconds);
}

CoverPath partOf(const CoverPath& path, double from, double to) {
    CoverPath part;
    if (const std::optional<PathKey> first = keyAt(path, from))
        part.push_back(*first);
    std::ranges::copy_if(path, std::back_inserter(part), [=](const PathKey& key) {
        return key.seconds > from + sameMoment && key.seconds < to - sameMoment;
    });
    if (const std::optional<PathKey> last = keyAt(path, to);
        last && (part.empty() || last->seconds > part.back().seconds))
        part.push_back(*last);
    return part;
}

void PathSteadier::add(const PathKey& key) {
    constexpr std::size_t batch = 150;
    raw_.push_back(key);
    if (raw_.size() <= settled_ + batch || key.seconds - raw_[settled_ + batch].seconds <= hiding.sizeSeconds)
        return;
    settle(settled_ + batch);
    const double oldest = raw_[settled_].seconds - hiding.sizeSeconds;
    settled_ -= std::erase_if(raw_, [=](const PathKey& old) { return old.seconds < oldest; });
}

void PathSteadier::settle(std::size_t end) {
    CoverPath passed; // since the last key that is sure to stay
    for (; settled_ < end; ++settled_) {
        const PathKey key = steadiedKey(raw_, settled_);
        if (path_.empty()) {
            path_.push_back(key);
            continue;
        }
        if (!std::ranges::all_of(passed, [&](const PathKey& one) { return liesOnTheWay(one, path_.back(), key); })) {
            path_.push_back(passed.back());
            passed.clear();
        }
        passed.push_back(key);
    }
    if (!passed.empty())
        path_.push_back(passed.back());
}

CoverPath PathSteadier::finish() {
    settle(raw_.size());
    return std::move(path_);
}

} // namespace mien
