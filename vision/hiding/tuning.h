#pragma once

#include <cstddef>

namespace mien {

inline constexpr struct HidingTuning {
    // A face's cover, in widths and heights of the detector's box, which runs from the forehead to the chin
    float opaqueWidth = 1.32F;
    float opaqueHeight = 1.45F;
    float softEdge = 0.17F;   ///< the blur fades out over this share of the cover's radius
    float lift = 0.07F;       ///< towards the hair
    float headGrowth = 1.12F; ///< of the cover of a whole head

    // Following a patch of the picture. Likeness is a normalised correlation.
    int glimpseSide = 960; ///< pixels of the longer side
    int patchSide = 24;
    double leastLikeness = 0.6;
    double firmLikeness = 0.8;
    double cutLevels = 25; ///< a mean change of the pixels, out of 255, that the camera's move doesn't explain

    // Linking sightings into trails
    float leastOverlap = 0.3F;
    float overlapOfTwoTracks = 0.6F; ///< the least overlap if recognition takes them for two people
    float mostGrowth = 1.7F;
    float occludedShare = 0.75F; ///< a trail ends where this share of its box lies under another face
    double velocitySeconds = 0.1;

    // How far a cover reaches beyond its sightings. Each sighting earns it more, so that a stray one doesn't smear.
    double reachOfSighting = 0.1; ///< seconds
    double reachOfDoubtfulSighting = 0.025;
    double longestReach = 2;
    double graceSeconds = 0.4;      ///< of that reach, how much may pass with the patch lost
    double bridgeSeconds = 0.6;     ///< a gap this long is bridged, whatever the reach
    int framesToDismiss = 6;        ///< a lone doubtful sighting is dropped after this many undetected matches
    float traceBelow = 0.2F;        ///< and so is a trail of less confidence that is seldom detected
    std::size_t recentFrames = 150; ///< frames kept for extending covers backwards

    // Steadying a path
    double centreSeconds = 0.15; ///< averaged to either side
    double sizeSeconds = 0.5;
    float mostShift = 0.06F;     ///< how far smoothing may move a box, in box heights
    float keyTolerance = 0.015F; ///< how far dropping a key may move a box, in box heights

    // Deciding whom a stretch of a trail shows
    int viewsToKnow = 3;
    double certainShare = 0.5; ///< the share of good views that must be certain for a stretch to stay visible

    double dissolveSeconds = 2;  ///< for which a kept face is hidden before it dissolves into another, or after
    float doubtfulBelow = 0.55F; ///< the confidence of a track that the user should look at

    // Live
    double holdSeconds = 0.2;      ///< for which a frame waits, so that a face that is found later is hidden in it too
    double slowFrameSeconds = 0.9; ///< a frame that comes after this long isn't held
    std::size_t mostHeldFrames = 24;
    // The most `separation` of a visible face from itself up to `dissolveSeconds` ago. A dissolve changes nearly the
    // whole picture, and a new expression doesn't.
    float mostDrift = 1;
    float mostDriftInNewPicture = 0.8F;
    double newPictureShare = 0.7;

    // Editing
    double drawnGraceSeconds = 1.5;
    double adjustmentSeconds = 1; ///< over which the correction of a found cover fades
} hiding;

} // namespace mien
