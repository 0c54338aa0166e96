#pragma once

#include <QImage>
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

/// BGR pixels, scaled without aliasing, in the format that Qt paints fastest.
QImage toImage(const cv::Mat& pixels, QSize size);

inline QImage toImage(const cv::Mat& pixels) {
    return toImage(pixels, {pixels.cols, pixels.rows});
}

cv::Mat toPixels(const QImage& image);

/// A square picture of the head around a face's box.
QImage headshot(const cv::Mat& pixels, const cv::Rect2f& box, int side);

/// A null image if there are no bytes.
QImage fromJpeg(const std::vector<unsigned char>& bytes);

/// Draws a picture with rounded corners or, for a null one, a silhouette in the painter's pen colour.
void drawThumbnail(QPainter& painter, const QRectF& place, const QImage& image);

} // namespace mien
