#pragma once

#include <opencv2/core.hpp>

#include <optional>

namespace mien {

struct PathKey {
    double seconds = 0;
    cv::Rect2f box = {};
    bool isSeen = false;   ///< by a detector, from here to the next key
    bool isPinned = false; ///< placed by the user

    bool operator==(const PathKey&) const = default;
};

/// Where a box is over an unbroken stretch of time. Its keys are in order, and it moves straight between them.
using CoverPath = std::vector<PathKey>;

/// Times that differ by less are those of one frame.
constexpr double sameMoment = 1e-4;

/// Nothing outside the path's time.
std::optional<PathKey> keyAt(const CoverPath& path, double seconds);

/// The part of a path between two times.
CoverPath partOf(const CoverPath& path, double from, double to);

/// Makes a steady path from a key for each frame. It keeps only the keys that are needed, so that an hour takes little
/// memory.
class PathSteadier {
public:
    void add(const PathKey& key);
    CoverPath finish();

private:
    void settle(std::size_t end);

    CoverPath raw_;
    std::size_t settled_ = 0; ///< raw keys that are still here only as their successors' neighbours
    CoverPath path_;
};

} // namespace mien
