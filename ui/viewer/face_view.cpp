#include "ui/viewer/face_view.h"

#include "ui/common/images.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace mien {

FaceView::FaceView(FaceChoice& choice) : choice_(choice) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    connect(&choice, &FaceChoice::changed, this, [this] {
        if (const QRectF box = chosenBox(); !box.isNull() && !box.intersects(rect()))
            zoom_.centreOn(zoom_.pictureToView().inverted().map(box.center()));
        update();
    });
    choice.placeOnScreen = [this] {
        const QRect box = chosenBox().toRect() & rect();
        return QRect(mapToGlobal(box.topLeft()), box.size());
    };
}

FaceView::~FaceView() {
    choice_.placeOnScreen = [] { return QRect(); };
}

void FaceView::setFrame(const ViewFramePtr& frame) {
    picture_ = frame ? QSizeF(frame->pixels.cols, frame->pixels.rows) : QSizeF();
    zoom_.setSizes(picture_, size());
    if (!frame)
        zoom_.fit();
    VideoView::setFrame(frame);
}

QRectF FaceView::pictureRect() const {
    return zoom_.isFitted() ? VideoView::pictureRect() : zoom_.pictureToView().mapRect(QRectF({}, picture_));
}

void FaceView::zoomBy(double factor) {
    const QRectF box = chosenBox();
    zoom_.magnify(factor, box.isNull() ? zoom_.centre() : zoom_.pictureToView().inverted().map(box.center()));
    update();
}

void FaceView::fit() {
    zoom_.fit();
    update();
}

void FaceView::pan(QPointF shift) {
    zoom_.pan(shift);
    update();
}

QRectF FaceView::boxOf(const ViewFrame& frame, std::size_t face) const {
    return pictureToView(frame.pixels.size(), pictureRect(), frame.style.mirrored)
        .mapRect(toQt(frame.result.faces.at(face).detection.box));
}

QRectF FaceView::chosenBox() const {
    const std::optional<std::size_t> face = painted() ? choice_.among(painted()->result.faces) : std::nullopt;
    return face ? boxOf(*painted(), *face) : QRectF();
}

/// Where boxes overlap, the smallest wins.
std::optional<std::size_t> FaceView::faceAt(const ViewFrame& frame, QPointF point) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < frame.result.faces.size(); ++i)
        if (boxOf(frame, i).contains(point) && (!found || boxOf(frame, i).width() < boxOf(frame, *found).width()))
            found = i;
    return found;
}

Emphasis FaceView::emphasisFor(const ViewFrame& frame) const {
    Emphasis emphasis{
        choice_.among(frame.result.faces), pointer_ ? faceAt(frame, *pointer_) : std::nullopt, {}, rect()};
    if (emphasis.chosen && emphasis.chosen == emphasis.hovered)
        emphasis.hint = frame.result.faces[*emphasis.chosen].identity ? tr("Click again to correct the name")
                                                                      : tr("Click again to name this face");
    return emphasis;
}

bool FaceView::event(QEvent* event) {
    if (event->type() == QEvent::Resize) {
        zoom_.setSizes(picture_, size());
    } else if (event->type() == QEvent::Leave) {
        pointer_.reset();
        update();
    } else if (event->type() == QEvent::FocusIn) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        hasTabFocus_ = reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason;
    }
    return VideoView::event(event);
}

void FaceView::paintEvent(QPaintEvent* event) {
    VideoView::paintEvent(event);
    if (hasFocus() && hasTabFocus_) {
        QPainter painter(this);
        painter.setPen(QPen(palette().highlight(), 4));
        painter.drawRect(rect());
    }
}

void FaceView::wheelEvent(QWheelEvent* event) {
    zoom_.magnifyAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
    update();
}

void FaceView::mousePressEvent(QMouseEvent* event) {
    pointer_ = pressedAt_ = event->position();
    isPanning_ = false;
}

void FaceView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF before = std::exchange(pointer_, event->position()).value_or(event->position());
    isPanning_ = event->buttons() != Qt::NoButton && !zoom_.isFitted() &&
                 (isPanning_ || (event->position() - pressedAt_).manhattanLength() > QApplication::startDragDistance());
    const auto hoveredAt = [this](QPointF point) { return painted() ? faceAt(*painted(), point) : std::nullopt; };
    if (isPanning_)
        zoom_.centreOn(zoom_.centre() + (before - event->position()) / zoom_.scale());
    if (isPanning_ || before == event->position() || hoveredAt(before) != hoveredAt(event->position()))
        update();
    setCursor(isPanning_                     ? Qt::ClosedHandCursor
              : hoveredAt(event->position()) ? Qt::PointingHandCursor
              : zoom_.isFitted()             ? Qt::ArrowCursor
                                             : Qt::OpenHandCursor);
}

void FaceView::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(isPanning_, false) || event->button() != Qt::LeftButton || !painted())
        return;
    const std::vector<Face>& faces = painted()->result.faces;
    const std::optional<std::size_t> face = faceAt(*painted(), event->position());
    if (face && face == choice_.among(faces))
        Q_EMIT nameRequested(painted(), *face);
    else
        choice_.choose(face ? std::optional(keyOf(faces, *face)) : std::nullopt);
}

void FaceView::chooseNeighbour(int step) {
    const std::vector<Face>& faces = painted()->result.faces;
    const std::optional<std::size_t> chosen = choice_.among(faces);
    choice_.choose(keyOf(faces, chosen ? (*chosen + faces.size() + step) % faces.size() : 0));
}

void FaceView::keyPressEvent(QKeyEvent* event) {
    const bool hasFaces = painted() && !painted()->result.faces.empty();
    if (hasFaces && (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up))
        chooseNeighbour(event->key() == Qt::Key_Down ? 1 : -1);
    else if (hasFaces && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        Q_EMIT nameRequested(painted(), choice_.orLargestAmong(painted()->result.faces).value());
    else
        VideoView::keyPressEvent(event);
}

} // namespace mien
