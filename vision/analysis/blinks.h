#pragma once

#include <deque>

namespace mien {

/// Shut eyes measure about 0.1, and the narrowest open ones 0.17.
constexpr float shutOpenness = 0.16F;

/// Finds blinks in one person's eye openness. A blink is a brief dip below the person's recent level, so narrow eyes, a
/// smile and eyes that stay shut don't count.
class BlinkFinder {
public:
    /// Returns whether a blink ends with this frame. A long gap starts afresh.
    bool add(float openness, double elapsedSeconds);

private:
    struct Reading {
        double seconds;
        float openness;
    };

    float level() const;

    std::deque<Reading> before_; ///< recent readings outside any dip
    std::deque<Reading> dip_;
    double now_ = 0;
};

} // namespace mien
