#include "vision/analysis/blinks.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace mien {
namespace {

constexpr double longestBlinkSeconds = 0.5;
constexpr double longestGapSeconds = 0.35;
constexpr double levelSeconds = 0.6;
constexpr float dipsBelow = 0.7F; // of the level
constexpr float recoversAbove = 0.8F;

} // namespace

/// The median, so that the readings of a closing lid don't lower the level.
float BlinkFinder::level() const {
    if (before_.size() < 3)
        return 0;
    std::vector<float> values(before_.size());
    std::ranges::transform(before_, values.begin(), &Reading::openness);
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

bool BlinkFinder::add(float openness, double elapsedSeconds, float shutBelow) {
    // In eyes that are nearly shut, noise alone makes such dips.
    const float leastLevel = shutBelow + 0.02F;
    if (elapsedSeconds <= 0 && !before_.empty())
        return false; // a paused frame, analysed again
    if (elapsedSeconds > longestGapSeconds)
        *this = {};
    now_ += elapsedSeconds;

    const float usual = level();
    const bool isLow = usual >= leastLevel && openness < usual * (dip_.empty() ? dipsBelow : recoversAbove);
    // Eyes that were shut may open to a narrower level than before.
    const auto wasShut = [&](const Reading& one) { return one.openness < std::min(shutBelow, openness / 2); };
    if (isLow && openness > leastLevel && std::ranges::any_of(dip_, wasShut) && openness <= dip_.back().openness) {
        before_.clear();
    } else if (isLow) {
        dip_.push_back({now_, openness});
        if (now_ - dip_.front().seconds > longestBlinkSeconds)
            before_ = std::exchange(dip_, {});
        return false;
    }
    const bool endsBlink = !std::exchange(dip_, {}).empty();
    before_.push_back({now_, openness});
    while (before_.size() > 3 && now_ - before_.front().seconds > levelSeconds)
        before_.pop_front();
    return endsBlink;
}

} // namespace mien
