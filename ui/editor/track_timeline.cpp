#include "ui/editor/track_timeline.h"

#include "ui/common/text.h"
#include "ui/editor/track_looks.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace mien {
namespace {

constexpr int laneHeight = 14;
constexpr int sideMargin = 8;

} // namespace

TrackTimeline::TrackTimeline(Preview& preview) : preview_(preview) {
    setAccessibleName(tr("Timeline"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(laneHeight);
    connect(&preview, &Preview::planChanged, this, &TrackTimeline::assignLanes);
    connect(&preview, &Preview::selectionChanged, this, &TrackTimeline::showSelected);
    connect(&preview, &Preview::shotChanged, this, [this] { viewport()->update(); });
}

QSize TrackTimeline::sizeHint() const {
    return {320, rulerHeight() + std::clamp(laneCount_ + 1, 3, 8) * laneHeight};
}

void TrackTimeline::assignLanes() {
    lanes_.clear();
    std::vector<double> ends;
    if (preview_.isVideo()) {
        const CoverPlan& plan = preview_.document()->plan();
        std::multimap<double, int> byStart;
        for (const auto& [number, track] : plan.tracks)
            if (plan.uses(track))
                byStart.emplace(track.start(), number);
        for (const auto& entry : byStart) {
            auto lane = std::ranges::find_if(ends, [&](double end) { return end < entry.first; });
            lane = lane == ends.end() ? ends.insert(lane, 0) : lane;
            *lane = plan.tracks.at(entry.second).end() + plan.frameSeconds() + plan.lastSeconds / 200;
            lanes_[entry.second] = static_cast<int>(lane - ends.begin());
        }
    }
    laneCount_ = static_cast<int>(ends.size());
    updateGeometry();
    resizeEvent(nullptr);
    showSelected();
}

void TrackTimeline::resizeEvent(QResizeEvent* /*event*/) {
    const int room = viewport()->height() - rulerHeight();
    verticalScrollBar()->setRange(0, std::max(laneCount_ * laneHeight - room, 0));
    verticalScrollBar()->setPageStep(room);
}

void TrackTimeline::showSelected() {
    if (const auto lane = lanes_.find(preview_.selected()); lane != lanes_.end()) {
        QScrollBar& bar = *verticalScrollBar();
        const int top = lane->second * laneHeight;
        bar.setValue(std::min(std::max(bar.value(), top + laneHeight - bar.pageStep()), top));
    }
    viewport()->update();
}

double TrackTimeline::xOf(double seconds) const {
    const CoverPlan& plan = preview_.document()->plan();
    return sideMargin +
           (viewport()->width() - 2 * sideMargin) * seconds / std::max(plan.lastSeconds + plan.frameSeconds(), 1e-3);
}

QRectF TrackTimeline::barOf(int track, double from, double to) const {
    const double top = rulerHeight() + lanes_.at(track) * laneHeight - verticalScrollBar()->value();
    const double right = xOf(to + preview_.document()->plan().frameSeconds());
    return {xOf(from), top + 2, std::max(right - xOf(from), 3.0), laneHeight - 4};
}

void TrackTimeline::paintEvent(QPaintEvent* /*event*/) {
    if (!preview_.isVideo())
        return;
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor ink = palette().color(QPalette::Text);
    for (const auto& [number, lane] : lanes_) {
        const CoverTrack& track = *preview_.document()->track(number);
        const bool isSelected = preview_.selection().contains(number);
        QColor colour = TrackLooks::colour(track);
        colour.setAlpha(isSelected || !preview_.selectedTrack() ? 255 : 150);
        for (const CoverPath& path : track.paths) {
            const QRectF bar = barOf(number, path.front().seconds, path.back().seconds);
            painter.setPen(isSelected ? QPen(ink, 1.5) : Qt::NoPen);
            painter.setBrush(colour);
            painter.drawRoundedRect(bar, 3, 3);
            painter.setPen(QPen(Qt::black, 1));
            painter.setBrush(Qt::white);
            for (const PathKey& key : path)
                if (key.isPinned)
                    painter.drawEllipse(QPointF(xOf(key.seconds), bar.center().y()), 4, 4);
        }
    }
    paintRuler(painter);
    painter.setPen(QPen(hasFocus() ? palette().color(QPalette::Highlight) : ink, 2));
    painter.drawLine(QLineF(0, 0, 0, viewport()->height()).translated(xOf(preview_.shot().seconds), 0));
}

void TrackTimeline::paintRuler(QPainter& painter) const {
    painter.fillRect(0, 0, viewport()->width(), rulerHeight(), palette().window());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    const double leastGap = 1.5 * fontMetrics().horizontalAdvance("0:00:00");
    int step = 1;
    for (const int next : {2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 36'000, 3'600'000})
        step = xOf(step) - xOf(0) < leastGap ? next : step;
    for (int seconds = 0; seconds <= preview_.document()->plan().lastSeconds; seconds += step) {
        painter.drawLine(QLineF(xOf(seconds), 3, xOf(seconds), rulerHeight()));
        painter.drawText(QPointF(xOf(seconds) + 4, 2 + fontMetrics().ascent()), Text::clock(seconds));
    }
}

void TrackTimeline::mousePressEvent(QMouseEvent* event) {
    if (!preview_.isVideo())
        return;
    for (const auto& [number, lane] : lanes_) {
        const CoverTrack& track = *preview_.document()->track(number);
        if (event->position().y() < rulerHeight() ||
            !barOf(number, track.start(), track.end()).adjusted(-4, -2, 4, 2).contains(event->position()))
            continue;
        if (event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier))
            return preview_.toggleSelection(number);
        preview_.select(number);
        // A key frame is narrower than a pixel, so a click near one goes to it.
        for (const CoverPath& path : track.paths)
            for (const PathKey& key : path)
                if (key.isPinned && std::abs(xOf(key.seconds) - event->position().x()) <= 5)
                    return preview_.seek(key.seconds);
    }
    mouseMoveEvent(event);
}

void TrackTimeline::mouseMoveEvent(QMouseEvent* event) {
    if (preview_.isVideo() && event->buttons().testFlag(Qt::LeftButton))
        preview_.seek((event->position().x() - xOf(0)) / (xOf(1) - xOf(0)) -
                      preview_.document()->plan().frameSeconds() / 2);
}

} // namespace mien
