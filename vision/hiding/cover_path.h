#pragma once

#include "vision/hiding/head_margins.h"

#include <optional>

namespace mien {

struct PathKey {
    double seconds = 0;
    cv::Rect2f box = {};
    bool isSeen = false;   ///< by a detector, from here to the next key
    bool isPinned = false; ///< placed by the user
    HeadMargins head = {};

    bool operator==(const PathKey&) const = default;
};

/// A box over an unbroken stretch of time. The keys are in order, and the box is interpolated linearly between them.
using CoverPath = std::vector<PathKey>;

/// In seconds. Times that differ by less belong to the same frame.
constexpr double sameMoment = 1e-4;

/// The key at that time, interpolated if need be. Empty outside the path's time.
std::optional<PathKey> keyAt(const CoverPath& path, double seconds);

/// The part of a path between two times.
CoverPath partOf(const CoverPath& path, double from, double to);

/// Smooths a path that has a key for each frame, and drops the keys that interpolation can replace, to save memory.
class PathSteadier {
public:
    void add(const PathKey& key);
    CoverPath finish();

private:
    void settle(std::size_t end);

    CoverPath raw_;
    std::size_t settled_ = 0; ///< leading raw keys that are done, and kept only for the smoothing window
    CoverPath path_;
};

} // namespace mien
