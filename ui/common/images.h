#pragma once

#include <QImage>
#include <QPolygonF>
#include <QRectF>

#include <opencv2/core.hpp>

class QPainter;

namespace mien {

inline QPointF toQt(cv::Point2f point) {
    return {point.x, point.y};
}

inline QRectF toQt(const cv::Rect2f& box) {
    return {box.x, box.y, box.width, box.height};
}

inline QPolygonF toQt(const std::vector<cv::Point2f>& corners) {
    QPolygonF polygon;
    for (const cv::Point2f& corner : corners)
        polygon << toQt(corner);
    return polygon;
}

/// Converts BGR pixels to the format that Qt paints fastest, scaled without aliasing.
QImage toImage(const cv::Mat& pixels, QSize size);

inline QImage toImage(const cv::Mat& pixels) {
    return toImage(pixels, {pixels.cols, pixels.rows});
}

cv::Mat toPixels(const QImage& image);

/// A square picture of the head around a face's box.
QImage headshot(const cv::Mat& pixels, const cv::Rect2f& box, int side);

/// A null image if there are no bytes.
QImage fromJpeg(const std::vector<unsigned char>& bytes);

/// Draws `image` with rounded corners or, if it is null, a silhouette in the painter's pen colour.
void drawThumbnail(QPainter& painter, const QRectF& place, const QImage& image);

} // namespace mien
