#include "ui/video/overlay.h"

#include "ui/common/images.h"
#include "ui/common/text.h"

#include <QPainter>
#include <QtMath>

namespace mien {
namespace {

const QColor namedColour(0x4A, 0xDE, 0x80);
const QColor unnamedColour(0x7D, 0xD3, 0xFC);
const QColor halo(0, 0, 0, 110);

QFont bold(QFont font) {
    font.setBold(true);
    return font;
}

qreal paddingFor(const QFontMetricsF& metrics) {
    return metrics.height() / 3;
}

Label wordsFor(const Face& face, const OverlayStyle& style, bool isRoomy) {
    Label label;
    if (!style.visibility.shows(face))
        return label;
    if (style.layers.names && face.identity)
        label.title = QString::fromStdString(face.identity->name);
    else if (style.layers.names && style.marksStrangers && isRoomy)
        label.title = Text::tr("Unknown");
    if (isRoomy && style.layers.ageGender && face.ageGender)
        label.lines << Text::of(*face.ageGender);
    if (isRoomy && style.layers.expression && !face.expressions.empty())
        label.lines << Text::expression(face.expressions, style.expressionLabels);
    return label;
}

/// Shortens the label's lines to `widest`, and returns its size.
QSizeF fit(Label& label, const QFont& font, qreal widest) {
    const qreal padding = paddingFor(QFontMetricsF(font));
    QSizeF size;
    const auto add = [&](QString& text, const QFontMetricsF& metrics) {
        text = metrics.elidedText(text, Qt::ElideRight, widest - 2 * padding);
        size = {std::max(size.width(), metrics.horizontalAdvance(text)),
                std::max(size.height(), 0.0) + metrics.height()};
    };
    if (!label.title.isEmpty())
        add(label.title, QFontMetricsF(bold(font)));
    for (QString& line : label.lines)
        add(line, QFontMetricsF(font));
    return size + QSizeF(2 * padding, padding);
}

QRectF movedInside(QRectF place, const QRectF& view) {
    place.moveLeft(std::max(std::min(place.left(), view.right() - place.width()), view.left()));
    place.moveTop(std::max(std::min(place.top(), view.bottom() - place.height()), view.top()));
    return place;
}

void paintLandmarks(QPainter& painter, const Landmarks& points, const QTransform& toView, const QColor& colour,
                    qreal radius) {
    // Stamping one dot is many times cheaper than rasterising 68 circles.
    const qreal ratio = painter.device()->devicePixelRatioF();
    const int side = qCeil(2 * (radius + 1) * ratio);
    QImage dot(side, side, QImage::Format_ARGB32_Premultiplied);
    dot.setDevicePixelRatio(ratio);
    dot.fill(Qt::transparent);
    const QPointF middle = QPointF(side, side) / (2 * ratio);
    QPainter stamp(&dot);
    stamp.setRenderHint(QPainter::Antialiasing);
    stamp.setPen(Qt::NoPen);
    stamp.setBrush(halo);
    stamp.drawEllipse(middle, radius + 0.5, radius + 0.5);
    stamp.setBrush(colour);
    stamp.drawEllipse(middle, radius, radius);
    stamp.end();
    for (const cv::Point2f& point : points)
        painter.drawImage(toView.map(toQt(point)) - middle, dot);
}

/// A line from the tip of the nose, the way that the face points.
QLineF gaze(const Face& face) {
    const qreal yaw = qDegreesToRadians(face.pose.yaw);
    const QPointF direction(qSin(yaw), -qSin(qDegreesToRadians(face.pose.pitch)) * qCos(yaw));
    const QPointF nose = toQt(face.landmarks.value()[30]);
    return {nose, nose + QTransform().rotate(face.pose.roll).map(direction) * face.detection.box.width};
}

void paintLabel(QPainter& painter, const Label& label, const QFont& font, const QColor& titleColour) {
    const QFontMetricsF metrics(font);
    const qreal padding = paddingFor(metrics);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(14, 17, 22, 210));
    painter.drawRoundedRect(label.place, padding, padding);

    QPointF baseline = label.place.topLeft() + QPointF(padding, padding / 2 + metrics.ascent());
    const auto write = [&](const QString& text, const QFont& style, const QColor& colour) {
        painter.setFont(style);
        painter.setPen(colour);
        painter.drawText(baseline, text);
        baseline.ry() += metrics.height();
    };
    if (!label.title.isEmpty())
        write(label.title, bold(font), titleColour);
    for (const QString& line : label.lines)
        write(line, font, Qt::white);
}

} // namespace

QTransform pictureToView(cv::Size picture, const QRectF& view, bool mirrored) {
    return QTransform::fromTranslate(mirrored ? view.right() : view.left(), view.top())
        .scale((mirrored ? -1 : 1) * view.width() / picture.width, view.height() / picture.height);
}

std::vector<Label> layOutLabels(const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                                const OverlayStyle& style, const QFont& font) {
    const QTransform toView = pictureToView(picture, view, style.mirrored);
    const qreal line = QFontMetricsF(font).height();
    std::vector<QRectF> boxes(faces.size());
    std::ranges::transform(faces, boxes.begin(),
                           [&](const Face& face) { return toView.mapRect(toQt(face.detection.box)); });

    std::vector<Label> labels;
    std::vector<QRectF> taken = boxes;
    const auto isFree = [&](const QRectF& place) {
        return std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(place); });
    };
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const QRectF& box = boxes[i];
        Label label;
        // In a crowd a label gives up its estimates, which the panel has too, before it covers anything.
        for (const bool isRoomy : {true, false}) {
            label = wordsFor(faces[i], style, isRoomy);
            if (label.title.isEmpty() && label.lines.isEmpty())
                break;
            const QSizeF size = fit(label, font, std::min(view.width(), 18 * line));
            const qreal left = box.center().x() - size.width() / 2;
            const QRectF below = movedInside({QPointF(left, box.bottom() + line / 3), size}, view);
            const QRectF above = movedInside({QPointF(left, box.top() - line / 3 - size.height()), size}, view);
            label.place = isFree(below) || !isFree(above) ? below : above;
            if (isFree(label.place) || box.width() > size.width() * 0.6)
                break;
        }
        taken.push_back(label.place);
        labels.push_back(label);
    }
    return labels;
}

void paintOverlay(QPainter& painter, const std::vector<Face>& faces, cv::Size picture, const QRectF& view,
                  const OverlayStyle& style) {
    const QTransform toView = pictureToView(picture, view, style.mirrored);
    const QFont font = painter.font();
    const qreal unit = QFontMetricsF(font).height() / 16;
    const auto colourOf = [&](const Face& face) {
        return style.layers.names && face.identity ? namedColour : unnamedColour;
    };

    painter.save();
    painter.setClipRect(view);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const Face& face : faces) {
        if (!style.visibility.shows(face))
            continue;
        const QRectF box = toView.mapRect(toQt(face.detection.box));
        // Each line is drawn twice, over a dark halo, so that it shows on any background.
        for (const QPen& pen : {QPen(halo, 3.6 * unit), QPen(colourOf(face), 2 * unit)}) {
            painter.setPen(pen);
            if (style.layers.boxes)
                painter.drawRoundedRect(box, box.width() / 16, box.width() / 16);
            if (style.layers.pose && face.landmarks)
                painter.drawLine(toView.map(gaze(face)));
        }
        if (style.layers.landmarks && face.landmarks)
            paintLandmarks(painter, *face.landmarks, toView, colourOf(face),
                           std::clamp(box.width() / 70, 0.5, 2.4 * unit));
    }
    const std::vector<Label> labels = layOutLabels(faces, picture, view, style, font);
    for (std::size_t i = 0; i < faces.size(); ++i)
        if (!labels[i].place.isEmpty())
            paintLabel(painter, labels[i], font, colourOf(faces[i]));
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
