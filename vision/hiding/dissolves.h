#pragma once

#include "vision/hiding/ownership.h"

namespace mien {

/// Finds where a kept person dissolves into someone else, or out of them. The other face shows through long before the
/// kept one stops being recognised, so that time must be hidden too.
class Dissolves {
public:
    /// A part with one path, before it is joined to others.
    void add(const Ownership::Part& part);
    void addCut(double seconds) { cuts_.emplace(seconds, std::nullopt); }

    /// Takes the times of the dissolves out of a visible track, and returns them as a hidden track, if there are any.
    /// The visible track may be left without paths.
    std::optional<CoverTrack> takeFrom(CoverTrack& visible, const Descriptors& face) const;

private:
    /// Where a hidden face is first or last seen.
    struct Edge {
        cv::Rect2f box;
        Descriptors face;
    };
    using Edges = std::multimap<double, Edge>;

    /// The box of another face that takes this one's place at about that time, without a cut.
    std::optional<cv::Rect2f> otherFaceAt(const Edges& edges, const PathKey& end, const Descriptors& face) const;

    Edges firstViews_;
    Edges lastViews_;
    std::multimap<double, std::optional<cv::Rect2f>> cuts_; ///< of one face, or else of the whole picture
};

} // namespace mien
