#pragma once

#include "ui/services/view_settings.h"
#include "vision/analysis/field.h"
#include "vision/hiding/visibility.h"

#include <QColor>
#include <QRectF>
#include <QTransform>

class QPainter;

namespace mien {

struct OverlayStyle {
    Layers layers = {};
    Fields fields = {};
    bool marksStrangers = false; ///< "Unknown" means something only once someone is enrolled
    bool mirrored = false;
    Visibility visibility = {}; ///< a hidden face is not marked: a name or points would give it away
    /// The number to show for each face, or 0 while that isn't known. If empty, each face shows its key.
    std::vector<int> numbers = {};
};

/// From a picture's pixels to the rectangle in which it is shown.
QTransform pictureToView(cv::Size picture, const QRectF& view, bool mirrored);

/// What a face is known by from frame to frame: its track, or in a photo its index plus 1.
inline int keyOf(const std::vector<Face>& faces, std::size_t index) {
    return faces[index].track.value_or(static_cast<int>(index) + 1);
}

inline int numberOf(const std::vector<Face>& faces, std::size_t index, const OverlayStyle& style) {
    return style.numbers.empty() ? keyOf(faces, index) : style.numbers.at(index);
}

QColor colourOf(const Face& face, const OverlayStyle& style);

/// Highlights that only the window adds. A chosen or hovered face shows its details even in a crowd.
struct Emphasis {
    std::optional<std::size_t> chosen = {};
    std::optional<std::size_t> hovered = {};
    QString hint = {};   ///< a last line for the chosen face
    QRectF visible = {}; ///< the area for labels, in view coordinates; null for the picture's rectangle
};

/// Draws the faces over a picture that is shown in `view`. The painter's font sets the size of all that is drawn.
/// The window, snapshots, recordings and `--render` all use this.
void paintOverlay(QPainter& painter, const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                  const OverlayStyle& style, const Emphasis& emphasis = {});

/// The picture at its own size, with the overlay. Works on any thread.
cv::Mat withOverlay(const cv::Mat& pixels, const std::vector<Face>& faces, const OverlayStyle& style);

} // namespace mien
