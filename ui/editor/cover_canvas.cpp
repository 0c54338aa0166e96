#include "ui/editor/cover_canvas.h"

#include "ui/common/images.h"
#include "ui/common/painting.h"
#include "ui/editor/track_looks.h"

#include <QMouseEvent>

namespace mien {
namespace {

constexpr double handleReach = 7;
constexpr double leastBoxSide = 3;

std::array<QPointF, 4> cornersOf(const QRectF& box) {
    return {box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()};
}

cv::Rect2f toBox(const QRectF& box) {
    return cv::Rect2d(box.x(), box.y(), std::max(box.width(), leastBoxSide), std::max(box.height(), leastBoxSide));
}

/// Edged in black, so that it shows on any picture.
void drawOutline(QPainter& painter, const QRectF& box, const QPen& pen) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& stroke : {QPen(QColor(0, 0, 0, 110), pen.widthF() + 2), pen}) {
        painter.setPen(stroke);
        painter.drawRoundedRect(box, 3, 3);
    }
}

} // namespace

CoverCanvas::CoverCanvas(Preview& preview) : preview_(preview) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(320, 180);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Picture"));
    for (const auto signal : {&Preview::planChanged, &Preview::selectionChanged})
        connect(&preview, signal, this, [this] { update(); });
    connect(&preview, &Preview::shotChanged, this, &CoverCanvas::showZoom);
    connect(&preview, &Preview::revealed, this, &CoverCanvas::bringSelectedIntoView);
    connect(&preview, &Preview::documentChanged, this, [this] {
        drag_.reset();
        endDraft(false);
        fit();
    });
}

void CoverCanvas::setNotice(const QString& text) {
    setAccessibleDescription(notice_ = text);
    update();
}

void CoverCanvas::showZoom() {
    zoom_.setSizes(preview_.shot().size, size());
    preview_.setViewport(pictureToView().inverted().mapRect(QRectF(rect())), zoom_.scale() * devicePixelRatioF());
    update();
}

void CoverCanvas::zoomBy(double factor) {
    const std::optional<QRectF> box = draft_ ? draft_ : selectedBox();
    zoom_.magnify(factor, box ? box->center() : zoom_.centre());
    showZoom();
}

void CoverCanvas::fit() {
    zoom_.fit();
    showZoom();
}

void CoverCanvas::pan(QPointF shift) {
    zoom_.pan(shift);
    showZoom();
}

void CoverCanvas::bringSelectedIntoView() {
    if (const CoverTrack* track = preview_.selectedTrack()) {
        const QRectF box = toQt(track->at(preview_.shot().seconds).value_or(track->portrait()).box);
        if (!QRectF(rect()).contains(pictureToView().mapRect(box)))
            zoom_.centreOn(box.center());
        showZoom();
    }
}

std::optional<QRectF> CoverCanvas::selectedBox() const {
    const CoverTrack* track = preview_.selectedTrack();
    const std::optional<PathKey> key = track ? track->at(preview_.shot().seconds) : std::nullopt;
    return key ? std::optional(toQt(key->box)) : std::nullopt;
}

/// The smallest box that holds the point or, failing that, the smallest cover. 0 if there is none.
int CoverCanvas::trackAt(QPointF point) const {
    if (!preview_.document())
        return 0;
    const CoverPlan& plan = preview_.document()->plan();
    point = pictureToView().inverted().map(point);
    std::tuple best(true, INFINITY, 0);
    for (const Cover& cover : plan.coversAt(preview_.shot().seconds))
        if (const bool isInBox = toQt(cover.box).contains(point);
            isInBox || toQt(opaqueBoundsOf(cover, plan.style)).contains(point))
            best = std::min(best, std::tuple(!isInBox, cover.box.area(), cover.track));
    return std::get<2>(best);
}

void CoverCanvas::startDraft() {
    const double side = std::min(width(), height()) / 6.0 / zoom_.scale();
    preview_.setPlaying(false);
    preview_.select(0);
    draft_ = QRectF(zoom_.centre() - QPointF(side, side) / 2, QSizeF(side, side));
    setFocus();
    update();
    Q_EMIT draftChanged();
}

void CoverCanvas::endDraft(bool keeps) {
    if (const std::optional<QRectF> box = std::exchange(draft_, std::nullopt); box && keeps)
        addBox(*box);
    update();
    Q_EMIT draftChanged();
}

void CoverCanvas::addBox(const QRectF& box) {
    const QRectF inPicture = box & QRectF({}, preview_.shot().size);
    if (std::min(inPicture.width(), inPicture.height()) >= leastBoxSide)
        Q_EMIT boxDrawn(toBox(inPicture));
}

void CoverCanvas::selectWithin(const QRectF& band) {
    std::set<int> tracks;
    for (const Cover& cover : preview_.document()->plan().coversAt(preview_.shot().seconds))
        if (band.contains(toQt(cover.box).center()))
            tracks.insert(cover.track);
    preview_.selectMany(std::move(tracks));
}

void CoverCanvas::nudge(QPoint move, QSize growth) {
    const std::optional<QRectF> box = draft_ ? draft_ : selectedBox();
    if (!box)
        return;
    const double step = std::max(std::min(box->width(), box->height()) / 10, 2 / zoom_.scale());
    const QSizeF picture = preview_.shot().size;
    const QPointF centre = box->center() + QPointF(move) * step;
    QRectF next({}, (box->size() + QSizeF(growth) * step).expandedTo({leastBoxSide, leastBoxSide}));
    next.moveCenter({std::clamp(centre.x(), 0.0, picture.width()), std::clamp(centre.y(), 0.0, picture.height())});
    if (draft_)
        draft_ = next;
    else
        preview_.document()->adjust(preview_.selected(), preview_.shot().seconds, toBox(next));
    if (!rect().contains(pictureToView().map(next.center()).toPoint()))
        zoom_.centreOn(next.center());
    showZoom();
}

void CoverCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), pictureBackdrop);
    const Preview::Shot& shot = preview_.shot();
    if (!shot.image.isNull()) {
        painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
        painter.drawImage(pictureToView().mapRect(QRectF(shot.part)), shot.image);
        paintOutlines(painter);
    }
    const QString text =
        draft_ ? tr("Shift and the arrows move the box, and with Ctrl resize it. Enter adds it.") : notice_;
    if (!text.isEmpty())
        paintBanner(painter, *this, text, shot.image.isNull() ? QColor(Qt::transparent) : noticeColour,
                    shot.image.isNull());
}

void CoverCanvas::paintOutlines(QPainter& painter) const {
    const QTransform toView = pictureToView();
    const PlanDocument& document = *preview_.document();
    for (const Cover& cover : document.plan().coversAt(preview_.shot().seconds)) {
        const CoverTrack& track = *document.track(cover.track);
        const QRectF box = toView.mapRect(toQt(cover.box));
        drawOutline(painter, box,
                    QPen(TrackLooks::colour(track), cover.isVisible ? 3 : 1.8,
                         track.isDoubtful() ? Qt::DashLine : Qt::SolidLine));
        if (preview_.selection().contains(cover.track))
            drawOutline(painter, box.adjusted(-3, -3, 3, 3), QPen(Qt::white, 1.5));
    }

    const bool isDragged = drag_ && drag_->hasMoved && drag_->kind != Drag::Kind::Pan;
    if (isDragged && drag_->kind == Drag::Kind::Select) {
        painter.fillRect(toView.mapRect(drag_->box), QColor(255, 255, 255, 50));
        return drawOutline(painter, toView.mapRect(drag_->box), QPen(Qt::white, 1, Qt::DashLine));
    }
    const std::optional<QRectF> active = isDragged ? drag_->box : draft_ ? draft_ : selectedBox();
    if (!active)
        return;
    const QRectF box = toView.mapRect(*active);
    drawOutline(painter, box.adjusted(-3, -3, 3, 3), QPen(Qt::white, 1.5));
    painter.setPen(Qt::black);
    painter.setBrush(Qt::white);
    for (const QPointF corner : cornersOf(box.adjusted(-3, -3, 3, 3)))
        painter.drawEllipse(corner, 3.5, 3.5);
}

void CoverCanvas::wheelEvent(QWheelEvent* event) {
    zoom_.magnifyAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
    showZoom();
}

CoverCanvas::Drag CoverCanvas::dragFrom(QPointF point) const {
    const QPointF inPicture = pictureToView().inverted().map(point);
    if (const std::optional<QRectF> box = selectedBox()) {
        const std::array corners = cornersOf(*box);
        for (std::size_t corner = 0; corner < corners.size(); ++corner)
            if (QLineF(pictureToView().map(corners[corner]), point).length() <= handleReach)
                return {Drag::Kind::Resize, point, corners[(corner + 2) % 4], *box};
        if (box->contains(inPicture))
            return {Drag::Kind::Move, point, inPicture, *box};
    }
    return {Drag::Kind::Draw, point, inPicture};
}

void CoverCanvas::mousePressEvent(QMouseEvent* event) {
    if (preview_.shot().image.isNull())
        return;
    endDraft(false);
    if (event->button() == Qt::RightButton) {
        // The menu that follows applies to the whole selection.
        if (const int track = trackAt(event->position()); !preview_.selection().contains(track))
            preview_.select(track);
        return;
    }
    drag_ = dragFrom(event->position());
    if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ControlModifier))
        drag_ = {Drag::Kind::Pan, event->position(), pictureToView().inverted().map(event->position())};
    else
        preview_.setPlaying(false);
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::ShiftModifier)
        drag_ = {Drag::Kind::Select, event->position(), pictureToView().inverted().map(event->position())};
}

void CoverCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = pictureToView().inverted().map(event->position());
    if (!drag_) {
        const bool isOnCorner = dragFrom(event->position()).kind == Drag::Kind::Resize;
        setCursor(isOnCorner                        ? Qt::SizeAllCursor
                  : trackAt(event->position()) != 0 ? Qt::PointingHandCursor
                                                    : Qt::CrossCursor);
        return;
    }
    // Far below the desktop's drag distance, since a short drag mistaken for a click would uncover a face.
    constexpr double clickReach = 3;
    drag_->hasMoved = drag_->hasMoved || (event->position() - drag_->from).manhattanLength() > clickReach;
    if (drag_->kind == Drag::Kind::Pan)
        zoom_.centreOn(zoom_.centre() + drag_->anchor - point);
    else if (drag_->kind == Drag::Kind::Move)
        drag_->box.translate(point - std::exchange(drag_->anchor, point));
    else
        drag_->box = QRectF(drag_->anchor, point).normalized();
    showZoom();
}

void CoverCanvas::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    update();
    if (!drag || drag->kind == Drag::Kind::Pan)
        return;
    PlanDocument& document = *preview_.document();
    if (drag->kind == Drag::Kind::Select) {
        drag->hasMoved ? selectWithin(drag->box) : preview_.toggleSelection(trackAt(event->position()));
    } else if (!drag->hasMoved && drag->kind != Drag::Kind::Resize) {
        preview_.select(trackAt(event->position()));
        // A box is clicked to be adjusted, and nobody draws one to leave it visible.
        if (const CoverTrack* track = preview_.selectedTrack(); track && track->isFound())
            document.setVisible(preview_.selection(), !track->isVisible);
    } else if (drag->kind == Drag::Kind::Draw) {
        addBox(drag->box);
    } else if (drag->hasMoved) {
        document.adjust(preview_.selected(), preview_.shot().seconds, toBox(drag->box));
    }
}

} // namespace mien
