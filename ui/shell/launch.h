#pragma once

#include "vision/recognition/matcher.h"

#include <filesystem>

namespace mien {

/// What the command line asked of the viewer.
struct Launch {
    std::string source = {}; ///< empty for the saved cameras, else the last camera, else the first, else the demo
    std::string cameraMode = {};
    std::filesystem::path gallery = {};
    std::filesystem::path expressionModel = {};
    std::string detector = {};
    int minFace = 0;
    std::optional<Strictness> strictness = {};
};

} // namespace mien
