#pragma once

#include "vision/detection/head_detector.h"

// Weighs a face detector's results against the head detector's, for hiding. docs/accuracy.md has the rule.
namespace mien {

/// How far a score has come from a mere trace to a clear face, from 0 to 1.
float strengthOf(const Detection& face, const ScoreScale& scores);

/// Adds the heads of those clear faces for which `parts` has none, or only a hand. The head of a turned or dark face
/// shows only in a view that suits it.
void lookCloser(BodyParts& parts, const std::vector<Detection>& faces, const ScoreScale& scores, const Picture& picture,
                const HeadDetector& detector);

/// Drops the faces that are hands and things, gives the others their heads and confidence, and adds the heads that have
/// no face among them. Those score 0. `upright` is the view in which the picture is upright.
std::vector<Detection> judgedByHeads(std::vector<Detection> faces, BodyParts parts, const ScoreScale& scores,
                                     cv::Size picture, View upright = {});

} // namespace mien
