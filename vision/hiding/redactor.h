#pragma once

#include "vision/hiding/trails.h"
#include "vision/hiding/visibility.h"

#include <map>

namespace mien {

/// A frame with the heads that are known in it.
struct MarkedFrame {
    struct Mark {
        int trail;
        Cover cover;
        std::optional<PersonId> person; ///< who it certainly is
    };

    FrameResult result;
    std::vector<Mark> marks = {};

    /// The frame's own pixels, or a copy with faces hidden. A frame whose analysis failed, or that wasn't searched for
    /// hiding, is hidden whole.
    cv::Mat pixelsFor(const Visibility& visibility) const;
};

/// Marks the heads in one source's frames as they come, whether or not they show a face yet. A face is visible only in
/// the frames in which it is certainly a kept person's. One thread at a time may use it.
class Redactor {
public:
    /// Returns the frames that are due, in order. A frame whose settings say so is held for `hiding.holdSeconds`, and
    /// what is found meanwhile is followed back into it. A repeat of the latest frame replaces it in the state.
    std::vector<MarkedFrame> add(FrameResult result);

    /// At the end, returns the frames that are still held.
    std::vector<MarkedFrame> finish() { return release(held_.size()); }

private:
    struct Known {
        cv::Rect2f box;
        std::optional<PersonId> person = {};                     ///< who it certainly was when last seen
        std::vector<std::pair<Glimpse, Descriptors>> views = {}; ///< a few good ones of the last seconds
    };

    struct State {
        Trails trails;
        std::map<int, Known> known;
        double seconds = 0;
    };

    static Known follow(const Trails::Step& step, const Known* before, const Glimpse& glimpse, double elapsed);
    void reachBack(const Trails::Step& step);
    std::vector<MarkedFrame> release(std::size_t count);

    bool hasFrames_ = false;
    State state_;
    State beforeLatest_;
    std::deque<MarkedFrame> held_;
    std::deque<Trails::Update> updates_; ///< one for each held frame; their steps' `face` pointers dangle
};

} // namespace mien
