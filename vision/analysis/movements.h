#pragma once

#include "vision/base/error.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace mien {

/// MediaPipe's names for the network's scores. Left and right are the person's own.
inline constexpr auto movementNames = std::to_array<std::string_view>(
    {"_neutral",         "browDownLeft",      "browDownRight",      "browInnerUp",
     "browOuterUpLeft",  "browOuterUpRight",  "cheekPuff",          "cheekSquintLeft",
     "cheekSquintRight", "eyeBlinkLeft",      "eyeBlinkRight",      "eyeLookDownLeft",
     "eyeLookDownRight", "eyeLookInLeft",     "eyeLookInRight",     "eyeLookOutLeft",
     "eyeLookOutRight",  "eyeLookUpLeft",     "eyeLookUpRight",     "eyeSquintLeft",
     "eyeSquintRight",   "eyeWideLeft",       "eyeWideRight",       "jawForward",
     "jawLeft",          "jawOpen",           "jawRight",           "mouthClose",
     "mouthDimpleLeft",  "mouthDimpleRight",  "mouthFrownLeft",     "mouthFrownRight",
     "mouthFunnel",      "mouthLeft",         "mouthLowerDownLeft", "mouthLowerDownRight",
     "mouthPressLeft",   "mouthPressRight",   "mouthPucker",        "mouthRight",
     "mouthRollLower",   "mouthRollUpper",    "mouthShrugLower",    "mouthShrugUpper",
     "mouthSmileLeft",   "mouthSmileRight",   "mouthStretchLeft",   "mouthStretchRight",
     "mouthUpperUpLeft", "mouthUpperUpRight", "noseSneerLeft",      "noseSneerRight"});

/// A movement as the window shows it: under a plain name, with both sides of the face together.
class PlainMovement {
public:
    constexpr PlainMovement(const char* key, const char* name, std::string_view first, std::string_view last)
        : key(key), name(name), first_(indexOf(first)), last_(indexOf(last)) {}

    /// The mean of its scores, which are those from `first` to `last`.
    float valueIn(std::span<const float> scores) const {
        float sum = 0;
        for (std::size_t index = first_; index <= last_; ++index)
            sum += scores[index];
        return sum / static_cast<float>(last_ + 1 - first_);
    }

    const char* key; ///< for the settings file
    const char* name;

private:
    static constexpr std::size_t indexOf(std::string_view score) {
        return std::find(movementNames.begin(), movementNames.end(), score) - movementNames.begin();
    }

    std::size_t first_;
    std::size_t last_;
};

inline constexpr PlainMovement smile{"smile", translatable("smile"), "mouthSmileLeft", "mouthSmileRight"};

/// The movements that follow a face well; docs/accuracy.md says how the others behave.
inline constexpr std::array plainMovements{
    smile,
    PlainMovement{"mouthOpen", translatable("mouth open"), "jawOpen", "jawOpen"},
    PlainMovement{"browsUp", translatable("brows up"), "browInnerUp", "browOuterUpRight"},
    PlainMovement{"browsDown", translatable("brows down"), "browDownLeft", "browDownRight"},
    PlainMovement{"eyesShut", translatable("eyes shut"), "eyeBlinkLeft", "eyeBlinkRight"},
    PlainMovement{"lipsPursed", translatable("lips pursed"), "mouthPucker", "mouthPucker"},
    PlainMovement{"lipsPressed", translatable("lips pressed"), "mouthPressLeft", "mouthPressRight"}};

} // namespace mien
