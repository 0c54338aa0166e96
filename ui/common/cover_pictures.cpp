#include "ui/common/cover_pictures.h"

#include "vision/base/extension.h"
#include "vision/base/limits.h"
#include "vision/media/input_file.h"
#include "vision/media/photos/colour.h"
#include "vision/media/photos/photo.h"

#include <QPainter>
#include <QSvgRenderer>

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

constexpr int pictureSide = 1024;

cv::Mat drawingIn(const std::string& file) {
    QSvgRenderer drawing(QString::fromStdString(file));
    if (!drawing.isValid() || drawing.viewBoxF().isEmpty())
        throw Error("%1 is not an SVG drawing that Mien can read.", {file});
    const QSize size =
        drawing.viewBoxF().size().scaled(pictureSide, pictureSide, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
    QImage image(size, QImage::Format_RGBA8888_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    drawing.render(&painter);
    painter.end();
    cv::Mat pixels;
    cv::cvtColor(cv::Mat(size.height(), size.width(), CV_8UC4, image.bits()), pixels, cv::COLOR_RGBA2BGRA);
    return pixels;
}

cv::Mat photoIn(const std::string& file) {
    const Photo photo = loadPhoto(file);
    cv::Mat pixels;
    if (photo.traits.alpha.empty())
        cv::cvtColor(photo.pixels, pixels, cv::COLOR_BGR2BGRA);
    else
        cv::cvtColor(unflattened(photo.pixels, photo.traits.alpha), pixels, cv::COLOR_RGBA2mRGBA);
    if (const double scale = 1.0 * pictureSide / std::max(pixels.cols, pixels.rows); scale < 1)
        cv::resize(pixels, pixels, {cvCeil(pixels.cols * scale), cvCeil(pixels.rows * scale)}, 0, 0, cv::INTER_AREA);
    return pixels;
}

cv::Mat pictureCalled(const std::string& name) {
    if (std::ranges::count(ownCoverPictures, name) > 0)
        return drawingIn(":/covers/" + name + ".svg");
    requireReadableFile(name);
    if (extensionOf(name) != ".svg")
        return photoIn(name);
    if (std::filesystem::file_size(name) > limits::drawingBytes)
        throw Error("%1 is larger than the limit of %2 MB.", {name, std::to_string(limits::drawingBytes >> 20)});
    return drawingIn(name);
}

} // namespace

CoverStyle withPictureLoaded(CoverStyle style) {
    style.picture =
        style.fill == CoverStyle::Fill::Picture ? coverPictureOf(pictureCalled(style.pictureName)) : nullptr;
    return style;
}

} // namespace mien
