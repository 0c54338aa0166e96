#include "ui/common/images.h"

#include "ui/common/icons.h"
#include "ui/common/painting.h"
#include "vision/faces/geometry.h"
#include "vision/media/opencv_io.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace mien {

QImage toImage(const cv::Mat& pixels, QSize size) {
    if (pixels.empty() || size.isEmpty())
        return {};
    cv::Mat scaled = pixels;
    const auto scaleTo = [&](const cv::Mat& from, cv::Size wanted, int method) {
        cv::Mat next;
        cv::resize(from, next, wanted, 0, 0, method);
        scaled = next;
    };
    while (scaled.cols >= 2 * size.width() && scaled.rows >= 2 * size.height())
        scaleTo(scaled(cv::Rect({}, scaled.size() / 2 * 2)), scaled.size() / 2, cv::INTER_AREA);
    if (scaled.cols != size.width() || scaled.rows != size.height())
        scaleTo(scaled, {size.width(), size.height()}, cv::INTER_LINEAR);

    QImage image(size, QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    cv::cvtColor(scaled, cv::Mat(scaled.size(), CV_8UC4, image.bits(), image.bytesPerLine()), cv::COLOR_BGR2BGRA);
    return image;
}

cv::Mat toPixels(const QImage& image) {
    const QImage packed = image.convertToFormat(QImage::Format_RGB32);
    cv::Mat pixels;
    cv::cvtColor(cv::Mat(packed.height(), packed.width(), CV_8UC4, const_cast<uchar*>(packed.constBits()),
                         packed.bytesPerLine()),
                 pixels, cv::COLOR_BGRA2BGR);
    return pixels;
}

QImage headshot(const cv::Mat& pixels, const cv::Rect2f& box, int side) {
    const int reach = std::clamp(cvRound(1.25F * squareAround(box).side), 1, std::min(pixels.cols, pixels.rows));
    const cv::Point corner = cv::Point(centreOf(box)) - cv::Point(reach, reach) / 2;
    const cv::Rect part(std::clamp(corner.x, 0, pixels.cols - reach), std::clamp(corner.y, 0, pixels.rows - reach),
                        reach, reach);
    return toImage(pixels(part), {side, side});
}

QImage fromJpeg(const std::vector<unsigned char>& bytes) {
    return bytes.empty() ? QImage() : toImage(openCvIo().decode(bytes, cv::IMREAD_COLOR));
}

void drawThumbnail(QPainter& painter, const QRectF& place, const QImage& image) {
    const QColor ink = painter.pen().color();
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setPen(Qt::NoPen);
    if (image.isNull()) {
        painter.setBrush(withAlpha(ink, 28));
    } else {
        const QSize devicePixels = (place.size() * painter.device()->devicePixelRatioF()).toSize();
        QBrush brush(image.scaled(devicePixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        brush.setTransform(QTransform::fromTranslate(place.x(), place.y())
                               .scale(place.width() / devicePixels.width(), place.height() / devicePixels.height()));
        painter.setBrush(brush);
    }
    painter.drawRoundedRect(place, 6, 6);
    if (image.isNull()) {
        const qreal inset = place.width() / 5;
        drawIcon(painter, "person", place.adjusted(inset, inset, -inset, -inset), withAlpha(ink, 120));
    }
    painter.restore();
}

} // namespace mien
