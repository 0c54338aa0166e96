#include "ui/playback/overlay.h"

#include "ui/common/images.h"
#include "ui/common/painting.h"
#include "ui/playback/labels.h"
#include "ui/playback/mesh_layer.h"

#include <QPainter>
#include <QPainterPath>
#include <QtMath>

namespace mien {
namespace {

constexpr QColor halo(0, 0, 0, 110);

/// A run of the 68 landmarks, drawn only for faces at least `fromWidth` pixels wide on screen.
struct Contour {
    std::vector<int> points;
    qreal fromWidth;
    bool isEye = false;
};

const std::vector<Contour>& faceContours() {
    static const std::vector<Contour> contours{{{0, 2, 4, 6, 7, 8, 9, 10, 12, 14, 16}, 28},
                                               {{17, 18, 19, 20, 21}, 44},
                                               {{22, 23, 24, 25, 26}, 44},
                                               {{27, 28, 29, 30}, 80},
                                               {{31, 32, 33, 34, 35}, 44},
                                               {{36, 37, 38, 39}, 60, true},
                                               {{39, 40, 41, 36}, 80, true},
                                               {{42, 43, 44, 45}, 60, true},
                                               {{45, 46, 47, 42}, 80, true},
                                               {{48, 49, 50, 51, 52, 53, 54}, 60},
                                               {{54, 55, 56, 57, 58, 59, 48}, 44},
                                               {{60, 61, 62, 63, 64}, 130},
                                               {{64, 65, 66, 67, 60}, 130}};
    return contours;
}

void addEyes(QPainterPath& path, const Eyes& eyes, const QTransform& toView) {
    for (const Eyes::Shape& eye : eyes.shapes) {
        for (const std::size_t first : {0, 8}) {
            QPolygonF lid;
            for (std::size_t i = first; i <= first + 8; i += 2)
                lid << toView.map(toQt(eye.outline[i % eye.outline.size()]));
            addCurve(path, lid);
        }
        if (eyes.areOpen)
            path.addEllipse(toView.map(toQt(eye.iris)), eye.irisRadius * toView.m22(), eye.irisRadius * toView.m22());
    }
}

QPainterPath contoursOf(const Face& face, const Layers& layers, const QTransform& toView, qreal width) {
    constexpr qreal eyesFromWidth = 60;
    const bool drawsEyes = layers.eyes && face.eyes && width >= eyesFromWidth;
    QPainterPath path;
    if (drawsEyes)
        addEyes(path, *face.eyes, toView);
    for (const Contour& contour : faceContours()) {
        if (!layers.landmarks || !face.landmarks || width < contour.fromWidth || (contour.isEye && drawsEyes))
            continue;
        QPolygonF points;
        for (const int index : contour.points)
            points << toView.map(toQt((*face.landmarks)[index]));
        addCurve(path, points);
    }
    return path;
}

/// A line from the tip of the nose, the way that the face points.
QLineF headDirection(const Face& face) {
    const Pose pose = face.bestPose();
    const qreal yaw = qDegreesToRadians(pose.yaw);
    const QPointF direction(qSin(yaw), -qSin(qDegreesToRadians(pose.pitch)) * qCos(yaw));
    const QPointF nose = toQt(face.landmarks.value()[30]);
    return {nose, nose + QTransform().rotate(pose.roll).map(direction) * face.detection.box.width};
}

void paintFace(QPainter& painter, const Face& face, const QTransform& toView, const OverlayStyle& style, qreal unit,
               bool isChosen) {
    const QRectF box = toView.mapRect(toQt(face.detection.box));
    const QColor colour = colourOf(face, style);
    const qreal weight = std::clamp(box.width() / 40, unit, 2 * unit);
    // Each line is drawn twice, over a dark halo, so that it shows on any background.
    for (const QPen& pen : {QPen(halo, weight + 1.4 * unit), QPen(colour, weight)}) {
        painter.setPen(pen);
        if (style.layers.boxes)
            painter.drawRoundedRect(box, box.width() / 16, box.width() / 16);
        if (style.layers.pose && face.landmarks)
            painter.drawLine(toView.map(headDirection(face)));
    }
    if (isChosen) {
        const qreal gap = weight + unit;
        painter.setPen(QPen(Qt::white, 2 * unit));
        painter.drawRoundedRect(box.adjusted(-gap, -gap, gap, gap), box.width() / 16 + gap, box.width() / 16 + gap);
    }
    if (style.layers.mesh && face.mesh) // it has the lids and lips too
        return paintMesh(painter, face, toView, colour, unit);
    painter.strokePath(contoursOf(face, style.layers, toView, box.width()),
                       QPen(colour, std::clamp(box.width() / 170, 0.8, 1.6 * unit)));
}

} // namespace

QTransform pictureToView(cv::Size picture, const QRectF& view, bool mirrored) {
    return QTransform::fromTranslate(mirrored ? view.right() : view.left(), view.top())
        .scale((mirrored ? -1 : 1) * view.width() / picture.width, view.height() / picture.height);
}

QColor colourOf(const Face& face, const OverlayStyle& style) {
    constexpr QColor named(0x4A, 0xDE, 0x80);
    constexpr QColor unnamed(0x7D, 0xD3, 0xFC);
    if (style.layers.names && face.liveness && face.liveness->isPrint())
        return printColour;
    return style.layers.names && face.identity && style.visibility.shows(face) ? named : unnamed;
}

void paintOverlay(QPainter& painter, const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                  const OverlayStyle& style, const Emphasis& emphasis) {
    const QTransform toView = pictureToView(picture, view, style.mirrored);
    const QFont font = painter.font();
    const qreal unit = QFontMetricsF(font).height() / 16;
    OverlayStyle bare = style;
    bare.layers = {false, false, false, false, false, false, false, false};

    painter.save();
    painter.setClipRect(view);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.setBrush(Qt::NoBrush);
    for (std::size_t i = 0; i < faces.size(); ++i)
        paintFace(painter, faces[i], toView, style.visibility.shows(faces[i]) ? style : bare, unit,
                  i == emphasis.chosen);
    painter.setClipping(false);
    const std::vector<Label> labels = layOutLabels(faces, picture, view, style, font, emphasis);
    for (const bool isOnTop : {false, true})
        for (std::size_t i = 0; i < faces.size(); ++i)
            if (!labels[i].place.isEmpty() && isOnTop == (i == emphasis.chosen || i == emphasis.hovered))
                paintLabel(painter, labels[i], font, colourOf(faces[i], style));
    painter.restore();
}

cv::Mat withOverlay(const cv::Mat& pixels, const std::vector<Face>& faces, const OverlayStyle& style) {
    QImage image = toImage(pixels);
    if (style.mirrored)
        image = image.transformed(QTransform::fromScale(-1, 1));
    QPainter painter(&image);
    QFont font;
    font.setPixelSize(std::max(12, static_cast<int>(std::sqrt(pixels.total()) / 56)));
    painter.setFont(font);
    paintOverlay(painter, faces, pixels.size(), image.rect(), style);
    painter.end();
    return toPixels(image);
}

} // namespace mien
