#pragma once

#include <deque>

namespace mien {

/// By the iris network, shut eyes measure about 0.1, and the narrowest open ones 0.17.
constexpr float shutOpenness = 0.16F;
/// The mesh's lids close further: shut eyes measure about 0.04.
constexpr float shutOpennessOfMesh = 0.09F;

/// Finds blinks in one person's eye openness. A blink is a brief dip below the person's recent level, so narrow eyes, a
/// smile and eyes that stay shut don't count.
class BlinkFinder {
public:
    /// Returns whether a blink ends with this frame. A long gap starts afresh.
    bool add(float openness, double elapsedSeconds, float shutBelow = shutOpenness);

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
