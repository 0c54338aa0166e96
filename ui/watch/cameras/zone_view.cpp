#include "ui/watch/cameras/zone_view.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/images.h"
#include "ui/common/painting.h"

#include <QMouseEvent>
#include <QPainterPath>

namespace mien {
namespace {

constexpr qreal cornerReach = 10;

} // namespace

ZoneView::ZoneView()
    : draw(checkable(createAction(this, "drawZone", tr("Draw a Zone"), {}, iconOf("add-box"),
                                  tr("Drag over the part of the picture in which faces count")))) {
    setAccessibleName(tr("Preview"));
    setMinimumSize(160, 90);
    connect(draw, &QAction::toggled, this, [this](bool isOn) { setCursor(isOn ? Qt::CrossCursor : Qt::ArrowCursor); });
}

void ZoneView::setZones(const std::vector<Framing::Zone>& zones) {
    if (isDrawing_ || draggedCorner_)
        return;
    if (std::exchange(zones_, zones).size() != zones.size())
        current_.reset();
    update();
}

cv::Point2f ZoneView::fractionsAt(QPointF position) const {
    const QPointF point = fractionsToView().inverted().map(position);
    return cv::Point2d(std::clamp(point.x(), 0.0, 1.0), std::clamp(point.y(), 0.0, 1.0));
}

void ZoneView::paintZones(QPainter& painter, const ViewFrame& /*frame*/) const {
    if (zones_.empty())
        return;
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath outside;
    outside.addRect(pictureRect());
    for (const Framing::Zone& zone : zones_) {
        QPainterPath inside;
        inside.addPolygon(fractionsToView().map(toQt(zone)));
        outside -= inside;
    }
    painter.fillPath(outside, QColor(0, 0, 0, 140));
    for (std::size_t index = 0; index < zones_.size(); ++index) {
        const QPolygonF outline = fractionsToView().map(toQt(zones_[index]));
        painter.setPen(QPen(index == current_ ? QColor(0xFA, 0xCC, 0x15) : QColor(Qt::white), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawPolygon(outline);
        painter.setBrush(painter.pen().color());
        for (const QPointF& corner : outline)
            painter.drawEllipse(corner, 4, 4);
    }
}

void ZoneView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !painted() || !draw->isEnabled())
        return;
    before_ = zones_;
    current_.reset();
    isDrawing_ = draw->isChecked() && zones_.size() < Framing::mostZones;
    if (isDrawing_) {
        current_ = zones_.size();
        zones_.emplace_back(4, fractionsAt(event->position()));
    }
    for (std::size_t index = 0; !isDrawing_ && !draggedCorner_ && index < zones_.size(); ++index) {
        const QPolygonF outline = fractionsToView().map(toQt(zones_[index]));
        for (qsizetype corner = 0; corner < outline.size(); ++corner)
            if (QLineF(outline[corner], event->position()).length() < cornerReach)
                draggedCorner_ = corner;
        if (draggedCorner_ || outline.containsPoint(event->position(), Qt::OddEvenFill))
            current_ = index;
    }
    update();
}

void ZoneView::mouseMoveEvent(QMouseEvent* event) {
    if (!current_)
        return;
    Framing::Zone& zone = zones_.at(*current_);
    const cv::Point2f at = fractionsAt(event->position());
    if (isDrawing_)
        zone = {zone[0], {at.x, zone[0].y}, at, {zone[0].x, at.y}};
    else if (draggedCorner_)
        zone.at(*draggedCorner_) = at;
    update();
}

void ZoneView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !current_ || !(isDrawing_ || draggedCorner_))
        return;
    mouseMoveEvent(event);
    const QRectF bounds = toQt(zones_.at(current_.value_or(0))).boundingRect();
    isDrawing_ = false;
    draggedCorner_.reset();
    // A slip of the hand must not make a zone in which nobody is ever seen.
    if (std::min(bounds.width(), bounds.height()) < 0.04)
        return setZones(before_);
    draw->setChecked(false);
    if (zones_ != before_)
        Q_EMIT edited(std::vector(zones_));
}

void ZoneView::mouseDoubleClickEvent(QMouseEvent* event) {
    const QPointF at = event->position();
    for (Framing::Zone& zone : zones_) {
        const QPolygonF outline = fractionsToView().map(toQt(zone));
        for (qsizetype corner = 0; corner < outline.size() && zone.size() < Framing::mostCorners; ++corner) {
            const QLineF edge(outline[corner], outline[(corner + 1) % outline.size()]);
            const qreal along = QPointF::dotProduct(at - edge.p1(), edge.p2() - edge.p1()) / std::pow(edge.length(), 2);
            if (along > 0.05 && along < 0.95 && QLineF(edge.pointAt(along), at).length() < cornerReach) {
                zone.insert(zone.begin() + corner + 1, fractionsAt(at));
                return Q_EMIT edited(std::vector(zones_));
            }
        }
    }
}

void ZoneView::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Delete || !current_ || isDrawing_ || draggedCorner_)
        return VideoView::keyPressEvent(event);
    zones_.erase(zones_.begin() + static_cast<std::ptrdiff_t>(*current_));
    current_.reset();
    Q_EMIT edited(std::vector(zones_));
}

} // namespace mien
