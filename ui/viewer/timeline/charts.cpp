#include "ui/viewer/timeline/charts.h"

#include "ui/common/messages.h"
#include "ui/common/painting.h"
#include "ui/common/text.h"
#include "ui/viewer/timeline/face_history.h"

#include <QMouseEvent>
#include <QScreen>

namespace mien {
namespace {

constexpr int chartMargin = 8;

} // namespace

Charts::Charts(const FaceTable& table) : table_(table) {
    setAccessibleName(tr("Charts"));
    setFocusPolicy(Qt::StrongFocus);
    throttle_.setSingleShot(true);
    throttle_.setInterval(80);
    connect(&throttle_, &QTimer::timeout, this,
            [this] { showSpan(isLive_ ? table_.end() - length_ : from_, isLive_ || isZoomed_ ? length_ : whole()); });
}

QSize Charts::sizeHint() const {
    return {320, std::max(11 * fontMetrics().height(), screen()->availableSize().height() / 5)};
}

void Charts::setSource(bool isLive, double duration) {
    constexpr double usualLiveSeconds = 30;
    isLive_ = isLive;
    duration_ = duration;
    tracks_.clear();
    setCursor(isLive ? Qt::ArrowCursor : Qt::PointingHandCursor);
    showSpan(0, isLive ? usualLiveSeconds : whole());
}

void Charts::setTracks(std::set<int> tracks) {
    if (std::exchange(tracks_, std::move(tracks)) != tracks_)
        refresh();
}

void Charts::setTime(double seconds) {
    time_ = seconds;
    if (!isLive_ && isZoomed_ && (seconds < from_ || seconds > from_ + length_))
        showSpan(seconds - length_ / 10, length_);
    if (!isLive_)
        update();
}

void Charts::refresh() {
    if (!throttle_.isActive())
        throttle_.start();
}

double Charts::whole() const {
    return isLive_ ? FaceHistory::liveSeconds : std::max({duration_, table_.end(), 1.0});
}

void Charts::showSpan(double from, double length) {
    length_ = std::clamp(length, 1.0, whole());
    isZoomed_ = length_ < whole();
    from_ = isLive_ ? table_.end() - length_ : std::clamp(from, 0.0, whole() - length_);
    drawn_ = {};
    update();
}

void Charts::zoomAt(double seconds, double factor) {
    const double length = std::clamp(length_ / factor, 1.0, whole());
    showSpan(seconds - (seconds - from_) * length / length_, length);
}

double Charts::xOf(double seconds) const {
    return chartMargin + (width() - 2 * chartMargin) * (seconds - from_) / length_;
}

double Charts::timeAt(double x) const {
    return from_ + length_ * (x - chartMargin) / (width() - 2 * chartMargin);
}

/// The lane's plot area, without its legend.
QRectF Charts::placeOf(std::size_t lane) const {
    const int line = fontMetrics().height() + 2;
    const int pitch = (height() - line) / std::max(static_cast<int>(lanes_.size()), 1);
    return QRect(chartMargin, static_cast<int>(lane) * pitch + line, width() - 2 * chartMargin, pitch - line - 2);
}

void Charts::redraw() {
    drawn_ = QPixmap(size() * devicePixelRatioF());
    drawn_.setDevicePixelRatio(devicePixelRatioF());
    drawn_.fill(palette().color(QPalette::Window));
    QPainter painter(&drawn_);
    const std::vector<const FaceRow*> rows = table_.rowsOf(tracks_, from_, from_ + length_);
    lanes_ = lanesFor(table_.fields(), rows);
    const QColor faint = withAlpha(palette().color(QPalette::WindowText), 30);
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
        const QRectF place = placeOf(i);
        const double reached = std::clamp(xOf(table_.end()) + 1, place.left(), place.right());
        painter.fillRect(place, palette().base());
        if (!isLive_)
            painter.fillRect(place.adjusted(reached - place.left(), 0, 0, 0), QBrush(faint, Qt::BDiagPattern));
        if (lanes_[i].least < 0)
            painter.fillRect(QRectF(place.left(), place.center().y(), place.width(), 1), faint);
        paintLane(painter, place, lanes_[i], rows, from_, from_ + length_);
    }
    const std::vector<double> blinks = blinksIn(rows);
    blinks_ = static_cast<int>(blinks.size());
    for (const double seconds : blinks)
        painter.fillRect(QRectF(xOf(seconds) - 1, placeOf(lanes_.size() - 1).bottom() - 6, 2, 6),
                         palette().windowText());
    paintRuler(painter);
}

void Charts::paintRuler(QPainter& painter) const {
    constexpr std::array steps =
        std::to_array<double>({0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21'600, 86'400});
    const double least = 5.0 * fontMetrics().height() * length_ / width();
    const double step = *std::min(std::ranges::lower_bound(steps, least), steps.end() - 1);
    const double top = placeOf(lanes_.size() - 1).bottom();
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (int tick = qCeil(std::max(from_, 0.0) / step); tick * step <= from_ + length_; ++tick) {
        const double x = xOf(tick * step);
        const QString text = step < 1 ? Text::moment(tick * step + 0.01) : Text::clock(tick * step);
        painter.drawLine(QLineF(x, top, x, top + 6));
        if (x + 4 + fontMetrics().horizontalAdvance(text) < width())
            painter.drawText(QPointF(x + 4, top + 2 + fontMetrics().ascent()), text);
    }
}

/// Each series has a fixed place, so that the numbers don't push one another about.
void Charts::paintLegend(QPainter& painter, std::size_t index, const FaceRow* row) const {
    const Lane& lane = lanes_[index];
    const QFontMetrics metrics = fontMetrics();
    const QRectF place = placeOf(index);
    QPointF at(place.left(), place.top() - metrics.descent() - 1);
    painter.setPen(palette().color(QPalette::WindowText));
    painter.setFont(bolder(font()));
    painter.drawText(at, lane.title);
    for (const Lane& other : lanes_)
        at.rx() =
            std::max(at.x(), place.left() + painter.fontMetrics().horizontalAdvance(other.title) + metrics.height());
    painter.setFont(font());

    const bool isKnown = row && lane.isKnown(*row);
    const bool isStacked = lane.kind == Lane::Kind::Stacked;
    const double fairWidth = (place.right() - at.x()) / static_cast<double>(lane.series.size());
    int needed = 0;
    for (const Lane::Series& series : lane.series)
        needed += metrics.horizontalAdvance(series.name) + 24;
    for (const Lane::Series& series : lane.series) {
        const QString name = needed <= fairWidth * static_cast<double>(lane.series.size())
                                 ? series.name
                                 : metrics.elidedText(series.name, Qt::ElideRight, qRound(fairWidth) - 18);
        painter.fillRect(QRectF(at.x(), at.y() - 8, 8, 8), series.colour);
        // A stacked lane shows no numbers, and dims the names of its small shares.
        painter.setOpacity(isStacked && (!isKnown || series.value(*row) < 0.3F) ? 0.65 : 1);
        painter.drawText(at + QPointF(12, 0),
                         isKnown && !isStacked ? name + ' ' + lane.text(series.value(*row)) : name);
        painter.setOpacity(1);
        at.rx() += metrics.horizontalAdvance(isStacked ? name : name + " -00.0") + (name == series.name ? 24 : 18);
    }
    const bool isPartial = isZoomed_ || table_.end() < duration_ - 1;
    if (lane.kind == Lane::Kind::Dips && !tracks_.empty())
        painter.drawText(at, (isPartial ? tr("%1 in this part") : tr("%1 in all")).arg(Text::blinks(blinks_)));
}

void Charts::paintEvent(QPaintEvent* /*event*/) {
    if (drawn_.size() != size() * devicePixelRatioF())
        redraw();
    QPainter painter(this);
    painter.drawPixmap(0, 0, drawn_);
    const std::vector<const FaceRow*> near = table_.rowsOf(tracks_, time_ - 0.1, time_);
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
        paintLegend(painter, i, near.empty() ? nullptr : near.back());
        if (!isLive_)
            painter.fillRect(QRectF(xOf(time_) - 1, placeOf(i).top(), 2, placeOf(i).height()), palette().windowText());
    }
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(QPen(palette().highlight(), 3));
        painter.drawRect(rect());
    }
}

void Charts::changeEvent(QEvent* event) {
    drawn_ = {};
    QWidget::changeEvent(event);
}

void Charts::mouseMoveEvent(QMouseEvent* event) {
    // Stopping short of the very end leaves a frame to show there.
    if (!isLive_ && duration_ > 0 && event->buttons().testFlag(Qt::LeftButton))
        Q_EMIT seekRequested(std::clamp(timeAt(event->position().x()), 0.0, std::max(duration_ - 0.1, 0.0)));
}

void Charts::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    if (std::abs(notches.x()) > std::abs(notches.y()) || event->modifiers().testFlag(Qt::ShiftModifier))
        showSpan(from_ - (notches.x() + notches.y()) * length_ / 10, length_);
    else
        zoomAt(timeAt(event->position().x()), std::pow(1.25, notches.y()));
}

void Charts::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && !isLive_)
        Q_EMIT stepRequested(key == Qt::Key_Right ? 1 : -1);
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        zoomAt(time_, key == Qt::Key_Up ? 2 : 0.5);
    else
        QWidget::keyPressEvent(event);
}

} // namespace mien
