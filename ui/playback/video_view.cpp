#include "ui/playback/video_view.h"

#include "ui/common/images.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"

#include <QMouseEvent>

namespace mien {

VideoView::VideoView() {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(320, 180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::ClickFocus);
    setAccessibleName(tr("Video"));
}

void VideoView::setFrame(const ViewFramePtr& frame) {
    frame_ = frame;
    update();
}

void VideoView::setTrouble(const QString& message) {
    trouble_ = message;
    setAccessibleDescription(message);
    update();
}

void VideoView::setNotice(const QString& text) {
    notice_ = text;
    update();
}

void VideoView::setCaption(const QString& text, bool isCurrent) {
    caption_ = text;
    isCurrent_ = isCurrent;
    update();
}

QRectF VideoView::pictureRect() const {
    if (!frame_)
        return {};
    const qreal ratio = devicePixelRatioF();
    const QSize room = size() * ratio;
    const QSize fitted = QSize(frame_->pixels.cols, frame_->pixels.rows).scaled(room, Qt::KeepAspectRatio);
    const QPoint corner((room.width() - fitted.width()) / 2, (room.height() - fitted.height()) / 2);
    return {QPointF(corner) / ratio, QSizeF(fitted) / ratio};
}

void VideoView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (const QRect& margin : QRegion(rect()) - pictureRect().toRect().adjusted(1, 1, -1, -1))
        painter.fillRect(margin, pictureBackdrop);
    if (frame_)
        paintPicture(painter, *frame_);
    const ViewFramePtr before = std::exchange(painted_, frame_);

    const QString trouble =
        trouble_.isEmpty() && frame_ && frame_->result.error ? Text::of(*frame_->result.error) : trouble_;
    if (!trouble.isEmpty())
        paintBanner(painter, *this, trouble, QColor(0x7A, 0x2E, 0x0E, 240), !frame_ || frame_->isStale);
    else if (!frame_)
        paintBanner(painter, *this, notice_.isEmpty() ? tr("Opening…") : notice_, Qt::transparent, true);
    else if (!notice_.isEmpty())
        paintBanner(painter, *this, notice_, noticeColour, false);
    if (!caption_.isEmpty())
        paintCaption(painter);

    if (frame_ && (!before || before->captured != frame_->captured))
        Q_EMIT framePainted(frame_->captured);
}

void VideoView::paintCaption(QPainter& painter) const {
    const QRect picture = frame_ ? pictureRect().toRect() : rect();
    const QString text = fontMetrics().elidedText(caption_, Qt::ElideRight, picture.width() - 36);
    QRect place(QPoint(), fontMetrics().size(Qt::TextSingleLine, text) + QSize(16, 8));
    place.moveBottomLeft(picture.bottomLeft() + QPoint(8, -8));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(Qt::white, 2) : QPen(Qt::NoPen));
    painter.setBrush(isCurrent_ ? noticeColour : QColor(0, 0, 0, 170));
    painter.drawRoundedRect(place, 4, 4);
    painter.setFont(font());
    painter.setPen(Qt::white);
    painter.drawText(place, Qt::AlignCenter, text);
}

QTransform VideoView::fractionsToView() const {
    return pictureToView({1, 1}, pictureRect(), frame_ && frame_->style.mirrored);
}

void VideoView::paintZones(QPainter& painter, const ViewFrame& frame) const {
    painter.setPen(QPen(withAlpha(Qt::white, 150), 1, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    for (const Framing::Zone& zone : frame.result.settings.framing.zones)
        painter.drawPolygon(fractionsToView().map(toQt(zone)));
}

void VideoView::paintPicture(QPainter& painter, const ViewFrame& frame) {
    const QRectF place = pictureRect();
    // The painter's own bilinear scaling is the fastest, but would alias below half size.
    QSize size(frame.pixels.cols, frame.pixels.rows);
    while (size.width() >= 2 * std::max(place.width() * devicePixelRatioF(), 1.0))
        size = {size.width() / 2, std::max(size.height() / 2, 1)};
    if (&frame != painted_.get() || image_.size() != size)
        image_ = toImage(frame.pixels, size);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.setTransform(pictureToView({size.width(), size.height()}, place, frame.style.mirrored));
    painter.drawImage(0, 0, image_);
    painter.resetTransform();

    paintZones(painter, frame);
    QFont labelFont = font();
    labelFont.setPixelSize(std::max(fontInfo().pixelSize(), height() / 52));
    painter.setFont(labelFont);
    paintOverlay(painter, frame.result.faces, frame.pixels.size(), place, frame.style, emphasisFor(frame));
}

void VideoView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        Q_EMIT activated();
}

void VideoView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        Q_EMIT activated();
    else
        QWidget::keyPressEvent(event);
}

} // namespace mien
