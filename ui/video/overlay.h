#pragma once

#include "vision/analysis/analyses.h"
#include "vision/privacy/visibility.h"

#include <QRectF>
#include <QTransform>

class QPainter;

namespace mien {

struct Layers {
    bool boxes = true;
    bool landmarks = true;
    bool pose = false;
    bool names = true;
    bool ageGender = true;
    bool expression = true;

    Analyses analyses() const {
        return Analyses()
            .set(Analysis::Landmarks, landmarks || pose)
            .set(Analysis::Recognition, names)
            .set(Analysis::AgeGender, ageGender)
            .set(Analysis::Expression, expression);
    }
    bool operator==(const Layers&) const = default;
};

struct OverlayStyle {
    Layers layers = {};
    std::vector<std::string> expressionLabels = {};
    bool marksStrangers = false; ///< "Unknown" means something only once someone is enrolled
    bool mirrored = false;
    Visibility visibility = {}; ///< a hidden face is not marked: a name or points would give it away
};

/// From a picture's pixels to the rectangle in which it is shown.
QTransform pictureToView(cv::Size picture, const QRectF& view, bool mirrored);

struct Label {
    QString title; ///< the name; may be empty
    QStringList lines;
    QRectF place;
};

/// Each face's label, beside its box, wholly inside `view` and, where there is room, clear of the others.
std::vector<Label> layOutLabels(const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                                const OverlayStyle& style, const QFont& font);

/// Draws the faces over a picture that is shown in `view`. The painter's font sets the size of all that is drawn.
/// The window, snapshots, recordings and `--render` all use this.
void paintOverlay(QPainter& painter, const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                  const OverlayStyle& style);

/// The picture at its own size, with the overlay. Works on any thread.
cv::Mat withOverlay(const cv::Mat& pixels, const std::vector<Face>& faces, const OverlayStyle& style);

} // namespace mien
