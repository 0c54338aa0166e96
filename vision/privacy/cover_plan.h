#pragma once

#include "vision/pipeline/frame_result.h"

#include <set>

namespace mien {

/// Whose faces may be seen.
struct Visibility {
    bool hidesFaces = false;
    std::set<PersonId> keptPeople = {};

    bool shows(std::optional<PersonId> person) const { return !hidesFaces || (person && keptPeople.contains(*person)); }
    bool shows(const Face& face) const {
        return shows(face.identity ? std::optional(face.identity->person) : std::nullopt);
    }
    bool operator==(const Visibility&) const = default;
};

/// What to hide at each time stamp: every face and doubtful face, except those that bear a kept person's name in that
/// very frame. A face stays hidden for a while before it is first found and after it is last seen. It holds only boxes,
/// times and track ids.
class CoverPlan {
public:
    static constexpr double bridgeSeconds = 0.6;

    /// Replaces any frame of the same time.
    void add(const FrameResult& result, const Visibility& visibility);
    void forgetOutside(double from, double to);
    std::size_t frames() const { return frames_.size(); }

    /// Overrides the names: the whole track is hidden, or left visible.
    void setVisible(int track, bool visible) { overrides_[track] = visible; }

    /// The regions to hide in a frame, which take in hair and chin. One that isn't in the plan, whose analysis failed
    /// or that wasn't searched for hiding is hidden whole.
    std::vector<cv::Rect2f> regionsAt(const Frame& frame) const;

private:
    struct Mark {
        cv::Rect2f box;
        std::optional<int> track;
        bool isKept;
    };

    std::map<double, std::vector<Mark>> frames_;
    std::map<int, bool> overrides_;
};

} // namespace mien
