#pragma once

#include "vision/faces/face.h"

namespace mien {

/// What to ask of the person. Left and right are from the person's point of view.
enum class Prompt {
    ShowFace,
    OnePersonOnly,
    ComeCloser,
    MoreLight,
    LessLight,
    HoldStill,
    OpenEyes,
    LookAhead,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    Done
};

/// In English, without a full stop.
const char* wordsFor(Prompt prompt);

/// Watches one person in a video, and keeps the sharpest sample of each of five views of their face.
class GuidedEnrolment {
public:
    /// Enrolment ends once it has every view, or this long after the first view.
    static constexpr double patienceSeconds = 10;

    /// Eyes that stay shut for this long are taken as they are: some people can't open theirs.
    static constexpr double shutEyesSeconds = 4;

    /// Follows `track`, or else the first face that is alone in view.
    explicit GuidedEnrolment(std::optional<int> track = {}) : track_(track) {}

    /// The faces must be freshly described.
    Prompt add(const std::vector<Face>& faces, double seconds);

    /// The frontal view first.
    std::vector<Face> views() const;
    std::optional<int> track() const { return track_; }
    double fractionDone() const { return fractionDone_; }

private:
    const Face* subjectAmong(const std::vector<Face>& faces);
    Prompt consider(const Face& face, double seconds);
    Prompt nextView() const;

    std::optional<int> track_;
    std::array<std::optional<Face>, 5> views_; // in the order of their prompts
    std::optional<double> started_;
    std::optional<double> shutSince_;
    double fractionDone_ = 0;
};

} // namespace mien
