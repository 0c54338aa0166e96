#pragma once

#include "vision/faces/face.h"

#include <span>

namespace mien {

/// A square of the picture, turned about its centre.
struct Square {
    cv::Point2f centre;
    float side = 0;
    float angle = 0; ///< radians, clockwise

    /// The picture's point at these fractions of the square's own width and height.
    cv::Point2f at(float across, float down) const;
    /// The fractions at which a point of the picture lies.
    cv::Point2f fractionsOf(cv::Point2f point) const;
};

inline cv::Point2f centreOf(const cv::Rect2f& box) {
    return (box.tl() + box.br()) / 2;
}

inline cv::Rect2f boxAround(cv::Point2f centre, cv::Size2f size) {
    return {centre - cv::Point2f(size) / 2, size};
}

/// Scales the box and the points by `factor`.
Detection scaled(Detection detection, float factor);

/// The upright square with the box's centre and longer side.
Square squareAround(const cv::Rect2f& box);

cv::Point2f leftEye(const Landmarks& points); ///< the picture's left
cv::Point2f rightEye(const Landmarks& points);

/// The smallest square about the points that is level with the eyes, grown by `growth`.
Square levelSquare(const Landmarks& points, float growth);
Square levelSquare(const std::vector<cv::Point3f>& mesh, float growth);

/// Fits the points `inCrop` (pixel centres of a crop of `side` pixels) to `inPicture` by a least-squares similarity
/// transform. Returns the square of the picture that the crop then shows.
Square fittedSquare(std::span<const cv::Point2f> inCrop, std::span<const cv::Point2f> inPicture, int side);

constexpr int chipSide = 150;

/// The typical detection of the face in an aligned chip, in the chip's pixels.
Detection detectionInChip();

/// The square about a detection's box, turned with the face if that is far from upright.
Square uprightSquare(const Detection& detection);

/// The square that becomes a face's chip: dlib's template, fitted to the points by least squares.
Square chipSquare(const Landmarks& points);

/// A typical frontal face's points, placed on the detector's eyes and mouth.
Landmarks averageLandmarks(const Detection& detection);

/// Whether the face lies in the head, and their sizes fit.
bool isHeadOf(const cv::Rect2f& head, const cv::Rect2f& face);

float intersectionOverUnion(const cv::Rect2f& a, const cv::Rect2f& b);
float intersectionOverSmaller(const cv::Rect2f& a, const cv::Rect2f& b);

} // namespace mien
