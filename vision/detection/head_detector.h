#pragma once

#include "models/core/workspace.h"
#include "models/nets/head_net.h"
#include "models/on_demand.h"
#include "vision/detection/face_detector.h"

namespace mien {

/// What the head detector sees. All boxes are in the pixels of `Picture::pixels`, whatever the view.
struct BodyParts {
    std::vector<Detection> heads;    ///< from any side; one head may be there at several scales
    std::vector<Detection> features; ///< faces, eyes, noses and mouths
    std::vector<Detection> hands;

    void add(const BodyParts& more);
};

/// Any number of threads may share it. The arguments must outlive it.
class HeadDetector {
public:
    HeadDetector(const OnDemand<HeadNet>& network, WorkspacePool& workspaces)
        : network_(network), workspaces_(workspaces) {}

    /// Searches the picture's view for the heads of faces from `minFace` pixels up.
    BodyParts search(const Picture& picture, int minFace) const;

    /// Searches the picture's view around one face.
    BodyParts lookAt(const Picture& picture, const cv::Rect2f& face) const;

private:
    BodyParts detect(const Picture& picture, const SearchRegion& tile) const;

    const OnDemand<HeadNet>& network_;
    WorkspacePool& workspaces_;
};

} // namespace mien
