#pragma once

#include "ui/playback/overlay.h"

#include <QFont>

namespace mien {

struct Label {
    int number = 0; ///< 0 for none
    QString title;  ///< the name; may be empty
    QStringList lines;
    QRectF place; ///< empty if the face has no label
    QRectF box;   ///< the face's box, at which the label points
};

/// Places each face's label beside its box, fully visible and, where there is room, clear of the other labels. In a
/// crowd, only the chosen and hovered faces show their estimates. Results are in view coordinates.
std::vector<Label> layOutLabels(const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                                const OverlayStyle& style, const QFont& font, const Emphasis& emphasis = {});

void paintLabel(QPainter& painter, const Label& label, const QFont& font, const QColor& colour);

/// A face's number on its colour, the same in the picture and in the panel.
void paintBadge(QPainter& painter, QPointF corner, int number, const QFont& font, const QColor& colour);

} // namespace mien
