#pragma once

#include "models/nets/embedding_net.h"

#include <opencv2/core.hpp>

#include <optional>

// Positions are pixels of the upright, full-size picture, with (0, 0) at the top-left corner of its first pixel.
namespace mien {

/// The 68 points of the 300-W scheme.
using Landmarks = std::array<cv::Point2f, 68>;

struct Detection {
    cv::Rect2f box;
    float score = 0;
    std::array<cv::Point2f, 5> points = {}; ///< eyes, nose, mouth corners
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
};

struct AgeGender {
    float years = 0;
    float female = 0; ///< probability
};

struct Identity {
    std::int64_t person = 0;
    std::string name;
    float distance = 0; ///< Euclidean, to the person's nearest sample
    float margin = 0;   ///< by how much the score passes the limit
};

/// What is known of one face. An analysis that was switched off leaves its part empty.
struct Face {
    Detection detection;
    std::optional<int> track;
    std::optional<Landmarks> landmarks;
    Pose pose;       ///< with the landmarks
    Quality quality; ///< with the descriptor
    std::optional<Descriptor> descriptor;
    cv::Mat chip; ///< the aligned 150x150 BGR crop that the descriptor describes
    std::optional<Identity> identity;
    std::optional<AgeGender> ageGender;
    std::vector<float> expressions; ///< probabilities, in the order of the labels
};

/// Which analyses to compute beside detection. All the others need the landmarks.
struct Analyses {
    bool landmarks = true;
    bool descriptor = true;
    bool ageGender = true;
    bool expression = true;

    bool needLandmarks() const { return landmarks || descriptor || ageGender || expression; }
};

inline float distanceBetween(const Descriptor& a, const Descriptor& b) {
    return static_cast<float>(cv::norm(a, b));
}

inline std::size_t likeliest(const std::vector<float>& probabilities) {
    return std::max_element(probabilities.begin(), probabilities.end()) - probabilities.begin();
}

} // namespace mien
