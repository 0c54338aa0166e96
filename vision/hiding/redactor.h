#pragma once

#include "vision/hiding/trails.h"
#include "vision/hiding/visibility.h"

namespace mien {

/// Hides the faces in one source's frames as they come. A face is visible only in the frames in which it is certainly
/// a kept person's. One thread at a time may use it.
class Redactor {
public:
    /// Returns the frame's own pixels, or a copy with faces hidden. A frame whose analysis failed, or that wasn't
    /// searched for hiding, is hidden whole. A repeat of the latest frame replaces it in the state.
    cv::Mat redact(const FrameResult& result, const Visibility& visibility);

private:
    struct Known {
        cv::Rect2f box;
        std::optional<PersonId> person; ///< who it certainly was when last seen
    };
    struct State {
        Trails trails;
        std::map<int, Known> known;
        double seconds = 0;
    };

    State state_;
    State beforeLatest_;
};

} // namespace mien
