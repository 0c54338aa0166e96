#include "ui/viewer/timeline/charts.h"

#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"

#include <QMouseEvent>
#include <QScrollBar>

namespace mien {

Charts::Charts(const FaceTable& table, MarkerBook& markers) : table_(table), markers_(markers) {
    setAccessibleName(tr("Charts"));
    setFocusPolicy(Qt::StrongFocus);
    setFrameShape(NoFrame);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(fontMetrics().height());
    throttle_.setSingleShot(true);
    connect(&throttle_, &QTimer::timeout, this,
            [this] { showSpan(content_.from, content_.isLive || isZoomed_ ? content_.length : whole()); });
    connect(&markers, &MarkerBook::changed, viewport(), qOverload<>(&QWidget::update));
}

QSize Charts::minimumSizeHint() const {
    return {320, ChartSheet::rulerHeight(fontMetrics()) + ChartSheet::leastLaneHeight(fontMetrics())};
}

void Charts::setSource(bool isLive, double duration) {
    constexpr double usualLiveSeconds = 30;
    content_.isLive = isLive;
    duration_ = duration;
    throttle_.setInterval(isLive ? 80 : 250);
    viewport()->setCursor(isLive ? Qt::ArrowCursor : Qt::PointingHandCursor);
    showSpan(0, isLive ? usualLiveSeconds : whole());
}

void Charts::setSubjects(const std::vector<Subject>& subjects) {
    content_.subjects = subjects;
    invalidate();
}

void Charts::setCurves(const QStringList& keys) {
    content_.curves = keys;
    invalidate();
}

void Charts::scrollTo(const QString& key) {
    if (const std::optional<int> top = sheet().topOf(key))
        verticalScrollBar()->setValue(*top);
}

void Charts::setTime(double seconds) {
    time_ = seconds;
    if (!content_.isLive && isZoomed_ && (seconds < content_.from || seconds > content_.from + content_.length))
        showSpan(seconds - content_.length / 10, content_.length);
    if (!content_.isLive)
        viewport()->update();
}

void Charts::refresh() {
    if (table_.rows().empty()) // it may have other fields now
        invalidate();
    if (!throttle_.isActive())
        throttle_.start();
}

void Charts::invalidate() {
    sheet_.reset();
    viewport()->update();
}

const ChartSheet& Charts::sheet() {
    if (sheet_)
        return *sheet_;
    const QSize room = viewport()->size() - QSize(0, ChartSheet::rulerHeight(fontMetrics()));
    const ChartSheet& made = sheet_.emplace(table_, content_, room, font(), palette());
    lanes_ = {};
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setMaximum(std::max(made.lanesHeight() - room.height(), 0));
    return sheet_ ? made : sheet(); // a scroll bar that appears changes the room
}

int Charts::lanesTop() const {
    return ChartSheet::rulerHeight(fontMetrics()) - verticalScrollBar()->value();
}

double Charts::whole() const {
    return content_.isLive ? FaceHistory::liveSeconds : std::max({duration_, table_.end(), 1.0});
}

double Charts::frameTimeAt(double x) {
    const double seconds = std::clamp(sheet().timeAt(x), 0.0, content_.isLive ? table_.end() : whole());
    return table_.reaches(seconds) ? table_.timeOf(table_.frameAt(seconds)) : seconds;
}

void Charts::showSpan(double from, double length) {
    content_.length = std::clamp(length, 1.0, whole());
    isZoomed_ = content_.length < whole();
    content_.from = content_.isLive ? table_.end() - content_.length : std::clamp(from, 0.0, whole() - content_.length);
    invalidate();
}

void Charts::zoomAt(double seconds, double factor) {
    const double length = std::clamp(content_.length / factor, 1.0, whole());
    showSpan(seconds - (seconds - content_.from) * length / content_.length, length);
}

std::vector<ChartSheet::Reading> Charts::readOutAt(QPointF place) {
    const double seconds = frameTimeAt(place.x());
    const bool isInRuler = place.y() < ChartSheet::rulerHeight(fontMetrics());
    std::vector<ChartSheet::Reading> lines = sheet().readingsAt(seconds, isInRuler ? -1 : place.y() - lanesTop());
    const bool hasNumber = !content_.isLive && table_.reaches(seconds);
    lines.insert(lines.begin(), {{},
                                 hasNumber ? tr("%1 · frame %2").arg(Text::moment(seconds)).arg(table_.frameAt(seconds))
                                           : Text::moment(seconds)});
    return lines;
}

void Charts::paintReadOut(QPainter& painter, QPointF pointer) {
    constexpr int padding = 6;
    const std::vector<ChartSheet::Reading> lines = readOutAt(pointer);
    const QFontMetrics metrics = fontMetrics();
    int widest = 0;
    for (const ChartSheet::Reading& line : lines)
        widest = std::max(widest, metrics.horizontalAdvance(line.text) + (line.colour.isValid() ? 12 : 0));
    QRectF box(pointer + QPointF(14, 10),
               QSizeF(widest + 2 * padding, metrics.height() * static_cast<int>(lines.size()) + padding));
    if (box.right() > viewport()->width())
        box.moveRight(pointer.x() - 10);
    box.moveBottom(std::min<double>(box.bottom(), viewport()->height() - 2));
    paintPatch(painter, box, palette().toolTipBase(), QPen(withAlpha(palette().color(QPalette::ToolTipText), 90), 1));
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::ToolTipText));
    QPointF at = box.topLeft() + QPointF(padding, padding / 2.0 + metrics.ascent());
    for (const auto& [colour, text] : lines) {
        if (colour.isValid())
            painter.fillRect(QRectF(at.x(), at.y() - 8, 8, 8), colour);
        painter.drawText(at + QPointF(colour.isValid() ? 12 : 0, 0), text);
        at.ry() += metrics.height();
    }
}

void Charts::paintEvent(QPaintEvent* /*event*/) {
    const QPointF pointer = pointer_.value_or(QPointF(-1, -1));
    const bool isPointed = sheet().isOverTime(pointer.x());
    const double pointed = frameTimeAt(pointer.x());
    const ChartSheet& charts = sheet();
    if (lanes_.isNull() || lanes_.devicePixelRatio() != devicePixelRatioF()) {
        lanes_ = QPixmap(QSize(viewport()->width(), std::max(charts.lanesHeight(), 1)) * devicePixelRatioF());
        lanes_.setDevicePixelRatio(devicePixelRatioF());
        lanes_.fill(palette().color(QPalette::Window));
        QPainter painter(&lanes_);
        charts.paintLanes(painter);
    }
    Markers markers = markers_.markers();
    std::optional<Marker> chosen = markers_.chosen();
    if (const std::optional<double> start = draggedFrom_ ? draggedFrom_ : markers_.rangeStart()) {
        const double end = draggedFrom_ ? pointed : time_;
        chosen = markers.emplace_back(Marker{std::min(*start, end), std::max(*start, end)});
    }

    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), palette().window());
    painter.translate(0, lanesTop());
    painter.drawPixmap(0, 0, lanes_);
    for (const Marker& marker : markers)
        charts.paintMarker(painter, marker, marker == chosen);
    charts.paintLegends(painter, time_);
    if (isPointed)
        charts.paintCursor(painter, pointed, palette().color(QPalette::PlaceholderText), 1);
    if (!content_.isLive)
        charts.paintCursor(painter, time_, palette().color(QPalette::WindowText), 2);
    painter.resetTransform();

    const int ruler = ChartSheet::rulerHeight(fontMetrics());
    painter.fillRect(0, 0, viewport()->width(), ruler, palette().window());
    std::sort(markers.begin(), markers.end());
    charts.paintRuler(painter, markers, chosen);
    if (!content_.isLive && charts.isOverTime(charts.xOf(time_)))
        painter.fillRect(QRectF(charts.xOf(time_) - 1, 2, 2, ruler - 2), palette().windowText());
    if (charts.lanesHeight() == 0)
        painter.drawText(viewport()->rect(), Qt::AlignCenter, tr("Choose what to chart under Curves."));
    if (isPointed)
        paintReadOut(painter, pointer);
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(QPen(palette().highlight(), 3));
        painter.drawRect(viewport()->rect());
    }
}

bool Charts::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        pointer_.reset();
        viewport()->update();
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void Charts::changeEvent(QEvent* event) {
    invalidate();
    QAbstractScrollArea::changeEvent(event);
}

void Charts::resizeEvent(QResizeEvent* /*event*/) {
    invalidate();
}

void Charts::mousePressEvent(QMouseEvent* event) {
    const QPointF place = event->position();
    if (event->button() == Qt::LeftButton && event->modifiers().testFlag(Qt::ShiftModifier) && markers_.isUsable()) {
        draggedFrom_ = frameTimeAt(place.x());
    } else if (place.y() > fontMetrics().height() && place.y() < ChartSheet::rulerHeight(fontMetrics())) {
        for (const Marker& marker : Markers(markers_.markers()))
            if (place.x() > xOf(marker.from) - 4 && place.x() < xOf(marker.to) + 4)
                markers_.choose(marker);
    }
    mouseMoveEvent(event);
}

void Charts::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    viewport()->update();
    // Stopping short of the very end leaves a frame to show there.
    if (!content_.isLive && duration_ > 0 && event->buttons().testFlag(Qt::LeftButton))
        Q_EMIT seekRequested(std::min(frameTimeAt(event->position().x()), std::max(duration_ - 0.1, 0.0)));
}

void Charts::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<double> start = std::exchange(draggedFrom_, std::nullopt);
    if (const double end = frameTimeAt(event->position().x()); start && end != *start)
        markers_.add({std::min(*start, end), std::max(*start, end)});
}

void Charts::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    const bool scrollsLanes = verticalScrollBar()->maximum() > 0 && !event->modifiers().testFlag(Qt::ControlModifier) &&
                              event->position().y() > ChartSheet::rulerHeight(fontMetrics());
    if (std::abs(notches.x()) > std::abs(notches.y()) || event->modifiers().testFlag(Qt::ShiftModifier))
        showSpan(content_.from - (notches.x() + notches.y()) * content_.length / 10, content_.length);
    else if (scrollsLanes)
        QAbstractScrollArea::wheelEvent(event);
    else
        zoomAt(sheet().timeAt(event->position().x()), std::pow(1.25, notches.y()));
}

void Charts::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && !content_.isLive)
        Q_EMIT stepRequested(key == Qt::Key_Right ? 1 : -1);
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        zoomAt(time_, key == Qt::Key_Up ? 2 : 0.5);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

} // namespace mien
