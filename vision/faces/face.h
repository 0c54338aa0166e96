#pragma once

#include "vision/faces/descriptor.h"

#include <opencv2/core.hpp>

#include <array>
#include <memory>
#include <optional>
#include <span>

// Positions are pixels of the upright, full-size picture, with (0, 0) at the top-left corner of its first pixel.
namespace mien {

/// The 68 points of the 300-W scheme.
using Landmarks = std::array<cv::Point2f, 68>;

/// A rotation or brightening of a picture, in which a detector finds faces that it otherwise misses.
struct View {
    int eighthTurns = 0; ///< clockwise
    bool isBrightened = false;

    bool operator==(const View&) const = default;
};

struct Detection {
    cv::Rect2f box;
    float score = 0;
    std::array<cv::Point2f, 5> points = {}; ///< eyes, nose, mouth corners
    View view = {};                         ///< in which the face was found

    // Set only by the search for hiding.
    cv::Rect2f head = {};  ///< the whole head, if that was found
    float confidence = 0;  ///< from 0 to 1, that there is something to hide
    bool isFaint = false;  ///< the box may be only a part of the face, or beside it
    bool showsFace = true; ///< if not, `box` is where the face would be
};

/// In degrees. Yaw grows as the face turns to the picture's right, pitch as it looks up, roll as it leans clockwise.
struct Pose {
    float yaw = 0;
    float pitch = 0;
    float roll = 0;
};

/// How well a face can be seen.
struct Quality {
    float size = 0;       ///< of the aligned chip, in the picture's pixels
    float sharpness = 0;  ///< fine detail over contrast: about 1 for a crisp face, towards 0 as it blurs
    float brightness = 0; ///< 0 to 255
    /// Coarser detail, in the direction that has least: about 1 for a crisp face. A smear lowers it, even under noise.
    float structure = 1;
};

struct AgeGender {
    float years = 0;
    float female = 0; ///< probability
};

/// The state of both eyes. In arrays, the eye on the picture's left comes first.
struct EyeState {
    bool areOpen = true;
    std::array<float, 2> openness = {}; ///< the gap between the lids, over the eye's width
    cv::Point2f gaze = {};          ///< the irises' offset in the eyes, to the picture's right and up, in eye widths
    std::optional<int> blinks = {}; ///< in a video, since the track began
    bool endsBlink = false;         ///< a blink is counted in this frame

    float meanOpenness() const { return (openness[0] + openness[1]) / 2; }
};

struct Eyes : EyeState {
    struct Shape {
        std::array<cv::Point2f, 16> outline; ///< in order round the eye, with the corners at 0 and 8
        cv::Point2f iris;
        float irisRadius = 0;
    };
    std::array<Shape, 2> shapes = {};
};

/// Whether a face is a person's, or on a print or a screen.
struct Liveness {
    static constexpr int looksToJudge = 3;

    float score = 0; ///< from 0 to 1; from 0.5 it is taken for a person. In a video, the mean of the latest looks
    int looks = 1;

    bool isJudged() const { return looks >= looksToJudge; }
    bool isPrint() const { return isJudged() && verdictOn(score) == false; }
    /// Whether it is a person. Prints score far lower than a person in poor light, who must not lose their attendance.
    static std::optional<bool> verdictOn(double mean) {
        return mean >= 0.3 && mean < 0.5 ? std::nullopt : std::optional(mean >= 0.5);
    }
};

/// MediaPipe's 478 vertices.
struct Mesh {
    std::vector<cv::Point3f> points; ///< the depth is in pixels too, and grows away from the camera
    Pose pose;
    std::shared_ptr<const std::vector<std::array<int, 3>>> triangles; ///< the same for every face
};

/// Random, so that an id from one gallery never means a different person in another gallery.
using PersonId = std::int64_t;

struct Identity {
    PersonId person = 0;
    std::string name;
    float distance = 0;     ///< Euclidean, by the primary model, to the person's nearest sample
    float margin = 0;       ///< by how much the score passes the limit
    bool isCertain = false; ///< sure enough to leave a face unhidden, whatever the strictness
};

/// A crop with enough room around the face to cut any model's aligned input from it.
struct Portrait {
    cv::Mat pixels;
    Landmarks points = {}; ///< in those pixels
};

/// Whether descriptors are of the aligned face, of its mirror image, or the mean of both.
enum class Sides { Both, Plain, Mirrored };

/// What is known of one face. An analysis that was switched off leaves its part empty.
struct Face {
    Detection detection;
    std::optional<int> track;  ///< the track's id, in a video
    bool isUnverified = false; ///< the track may have jumped to another person's face
    std::optional<Landmarks> landmarks;
    Pose pose;       ///< set with the landmarks
    Quality quality; ///< set with the descriptors
    Descriptors descriptors;
    Sides sides = Sides::Both; ///< which the descriptors were, or will be, computed from
    cv::Mat chip;              ///< the aligned 150x150 BGR crop that the primary model describes
    Portrait portrait;         ///< from the same frame as the chip
    std::optional<Identity> identity;
    std::optional<Identity> suggestion; ///< a near miss, which the window may ask about. It is never output as a name
    std::optional<AgeGender> ageGender;
    std::vector<float> expressions;   ///< probabilities, in the order of the labels
    std::optional<Eyes> eyes;         ///< also empty if the eyes are too small or too turned to judge
    std::optional<Mesh> mesh;         ///< also empty if its network sees no face there
    std::vector<float> movements;     ///< set with the mesh: from 0 to 1, in the order of `movementNames`
    std::optional<Liveness> liveness; ///< also empty if the picture holds too little evidence

    /// The pose to show and report. Decisions go by `pose`, so that no name or track depends on the mesh being on.
    Pose bestPose() const { return mesh ? mesh->pose : pose; }
};

inline std::size_t likeliest(std::span<const float> probabilities) {
    return std::max_element(probabilities.begin(), probabilities.end()) - probabilities.begin();
}

} // namespace mien
