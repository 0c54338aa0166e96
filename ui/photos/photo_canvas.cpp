#include "ui/photos/photo_canvas.h"

#include "ui/common/painting.h"

#include <QApplication>
#include <QMouseEvent>

#include <cmath>

namespace mien {

PhotoCanvas::PhotoCanvas() {
    setAccessibleName(tr("The photo"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setMinimumSize(160, 120);
}

void PhotoCanvas::setPicture(const QImage& picture, const QString& text) {
    picture_ = picture;
    fitted_ = {};
    text_ = text;
    draft_.reset();
    zoom_.setSizes(picture.size(), size());
    zoom_.fit();
    update();
}

void PhotoCanvas::setBoxes(std::vector<Box> boxes) {
    boxes_ = std::move(boxes);
    std::ranges::sort(boxes_, {}, [](const Box& box) { return box.place.center().x(); });
    select(selected_);
}

const PhotoCanvas::Box* PhotoCanvas::selected() const {
    const auto found = std::ranges::find(boxes_, selected_, &Box::face);
    return found == boxes_.end() ? nullptr : &*found;
}

void PhotoCanvas::select(std::optional<std::int64_t> face) {
    selected_ = face;
    setAccessibleDescription(selected() ? selected()->label : QString());
    update();
    Q_EMIT selectionChanged();
}

void PhotoCanvas::selectNeighbour(int direction) {
    const auto count = std::ssize(boxes_);
    if (count > 0)
        select(boxes_[selected() ? (selected() - boxes_.data() + count + direction) % count : 0].face);
}

QTransform PhotoCanvas::fractionsToView() const {
    return QTransform::fromScale(picture_.width(), picture_.height()) * zoom_.pictureToView();
}

void PhotoCanvas::startDraft() {
    const double side = std::min(width(), height()) / 6.0;
    draft_ = QRectF(QPointF(width() - side, height() - side) / 2, QSizeF(side, side));
    setFocus();
    update();
}

bool PhotoCanvas::dropDraft() {
    pressed_.reset();
    update();
    return std::exchange(draft_, {}).has_value();
}

void PhotoCanvas::finishDraft() {
    constexpr double leastSide = 8;
    const QRectF box = draft_.value_or(QRectF()) & fractionsToView().mapRect(QRectF(0, 0, 1, 1));
    dropDraft();
    if (!picture_.isNull() && std::min(box.width(), box.height()) >= leastSide)
        Q_EMIT drawn(fractionsToView().inverted().mapRect(box));
}

void PhotoCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), pictureBackdrop);
    if (picture_.isNull()) {
        if (!text_.isEmpty())
            paintBanner(painter, *this, text_, noticeColour, true);
        return;
    }
    const QRectF place = fractionsToView().mapRect(QRectF(0, 0, 1, 1));
    if (const QSize wanted = (place.size() * devicePixelRatioF()).toSize();
        zoom_.isFitted() && fitted_.size() != wanted)
        fitted_ = picture_.scaled(wanted, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(place, zoom_.isFitted() ? fitted_ : picture_);
    for (const Box& box : boxes_)
        paintBox(painter, box);
    if (const Box* box = selected()) // over its neighbours
        paintBox(painter, *box);
    if (draft_) {
        paintPatch(painter, *draft_, Qt::NoBrush, QPen(Qt::black, 2));
        paintPatch(painter, *draft_, Qt::NoBrush, QPen(Qt::white, 2, Qt::DashLine));
    }
}

void PhotoCanvas::paintBox(QPainter& painter, const Box& box) const {
    const bool isSelected = box.face == selected_;
    const QColor accent = palette().color(QPalette::Active, QPalette::Highlight);
    const QRectF place = fractionsToView().mapRect(box.place);
    paintPatch(painter, place.adjusted(-1, -1, 1, 1), Qt::NoBrush, QPen(withAlpha(Qt::black, 130), isSelected ? 5 : 3));
    paintPatch(painter, place, Qt::NoBrush, isSelected ? QPen(accent, 3) : QPen(Qt::white, 1));
    // In a crowd, a label on every stranger would hide the photo.
    if (!box.isNamed && !isSelected)
        return;
    const QString text = fontMetrics().elidedText(box.label, Qt::ElideRight, 14 * fontMetrics().height());
    QRectF label(QPointF(), fontMetrics().size(0, text) + QSize(12, 4));
    label.moveTo(std::max(std::min(place.center().x() - label.width() / 2, width() - label.width()), 0.0),
                 std::min(place.bottom() + 3, height() - label.height()));
    paintPatch(painter, label, isSelected ? accent : withAlpha(pictureBackdrop, 210));
    painter.setPen(isSelected ? palette().color(QPalette::Active, QPalette::HighlightedText) : Qt::white);
    painter.drawText(label, Qt::AlignCenter, text);
}

void PhotoCanvas::mousePressEvent(QMouseEvent* event) {
    const Box* hit = nullptr;
    for (const Box& box : boxes_)
        if (fractionsToView().mapRect(box.place).contains(event->position()) &&
            (!hit || box.place.width() < hit->place.width()))
            hit = &box;
    dropDraft();
    pressed_ = event->position();
    if (event->button() != Qt::MiddleButton)
        select(hit ? std::optional(hit->face) : std::nullopt);
}

void PhotoCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (!pressed_)
        return;
    const QPointF way = event->position() - *pressed_;
    if (event->buttons() == Qt::MiddleButton) {
        zoom_.centreOn(zoom_.centre() - way / zoom_.scale());
        pressed_ = event->position();
    } else if (event->buttons() == Qt::LeftButton &&
               (draft_ || way.manhattanLength() > QApplication::startDragDistance())) {
        draft_ = QRectF(*pressed_, event->position()).normalized();
    }
    update();
}

void PhotoCanvas::mouseReleaseEvent(QMouseEvent* /*event*/) {
    finishDraft();
}

void PhotoCanvas::wheelEvent(QWheelEvent* event) {
    zoom_.magnifyAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
    update();
}

void PhotoCanvas::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPointF way(int{key == Qt::Key_Right} - int{key == Qt::Key_Left},
                      int{key == Qt::Key_Down} - int{key == Qt::Key_Up});
    const int growth = int{key == Qt::Key_Plus || key == Qt::Key_Equal} - int{key == Qt::Key_Minus};
    if (draft_ && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        finishDraft();
    } else if (draft_ && (!way.isNull() || growth != 0)) {
        const double step = draft_->width() / 16 * growth;
        draft_ = draft_->translated(way * draft_->width() / 5).adjusted(-step, -step, step, step);
        update();
    } else if (way.y() != 0) {
        selectNeighbour(static_cast<int>(way.y()));
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace mien
