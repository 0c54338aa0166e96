#pragma once

namespace mien {

/// The numbers that tune tracking. Those that depend on a detector are in its `ScoreScale`, and the intervals of each
/// analysis in its `FaceAnalysis`.
inline constexpr struct TrackingTuning {
    // Searching
    double calmBeforeCutSeconds = 0.3; ///< only a cut after this much calm also searches the occasional regions
    double cutLevels = 25;             ///< a mean change of the pixels, out of 255, that counts as a cut
    int changeLevels = 10;             ///< by which a part of the picture must change to be searched again
    int changeCellsInFace = 4;         ///< across the smallest face
    double changedShareOfFace = 0.3;   ///< less is noise
    double stillSweepSeconds = 3; ///< what hasn't changed is still searched this often, for a face that is hard to see

    // Linking detections into tracklets
    double trackMemorySeconds = 1;    ///< a face that is out of sight keeps its tracklet for this long
    double longestCoastSeconds = 0.3; ///< and is expected to move on for this long
    double velocitySeconds = 0.1;     ///< time constants of a tracklet's velocity and confidence
    double confidenceSeconds = 0.3;
    float leastOverlap = 0.15F;   ///< intersection over union of a tracklet's expected box and its detection
    float inViewAdvantage = 0.2F; ///< added to the overlap for a tracklet that the last frame showed
    float sameFaceOverlap = 0.6F; ///< intersection over the smaller of two detections of one face

    // Following. A change of appearance is 1 less the correlation of two aligned thumbnails.
    int appearanceSide = 20; ///< pixels
    double abruptChange = 0.15;
    double notableChange = 0.10;
    double leastMove = 0.04; ///< of the box's height; less is jitter
    double crowdFaces = 8;   ///< beyond this many, refreshes slow down in proportion
    double slowestPace = 3;
    double shiftOnlyChange = 0.002; ///< a face that changes less is moved along without the networks
    double shiftOnlySeconds = 0.07; ///< for at most this long; in a crowd, both grow with the pace
    double settledPace = 4;         ///< the factor by which a settled analysis slows down
    float facingDegrees = 28;       ///< the yaw within which a run counts towards settling

    // Remembering people. See `separation`, which is 1 where two faces are still surely the same.
    double recallSeconds = 5; ///< a face that returns within this time gets its track id back
    float probablyAnother = 0.55F / 0.45F;
    int framesInMean = 8;
    int framesWhileNew = 3;       ///< a track gets many tries, so with fewer good frames than this a new name
    float marginWhileNew = 0.02F; ///< must pass the limit by this much
} tuning;

} // namespace mien
