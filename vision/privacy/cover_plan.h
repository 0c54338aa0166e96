#pragma once

#include "vision/pipeline/frame_result.h"

#include <deque>
#include <set>

namespace mien {

/// Decides what to hide in each frame: every face and doubtful face, except those that bear a kept person's name in
/// that very frame. A face stays hidden for a while before it is first found and after it is last seen.
class CoverPlan {
public:
    static constexpr double bridgeSeconds = 0.6;

    /// Frames must come in order.
    void add(const FrameResult& result, const std::set<std::int64_t>& keptPeople);

    std::size_t frames() const { return frames_.size(); }

    /// The regions to hide, which take in hair and chin. A frame whose analysis failed, or was not wary, is
    /// hidden whole.
    std::vector<cv::Rect2f> regionsOf(std::size_t frame) const;

    /// For live video: adds the frame, forgets those too old to matter, and returns its regions.
    std::vector<cv::Rect2f> addLive(const FrameResult& result, const std::set<std::int64_t>& keptPeople);

private:
    struct Mark {
        cv::Rect2f box;
        std::optional<int> track;
        bool kept;
    };
    struct Marks {
        double seconds;
        std::vector<Mark> marks;
    };

    std::deque<Marks> frames_;
};

} // namespace mien
