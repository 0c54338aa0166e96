#include "ui/viewer/rate_meter.h"

#include <QTimer>

namespace mien {

using namespace std::chrono_literals;

RateMeter::RateMeter() {
    setToolTip(tr("Frames shown a second, and the mean time from capture to screen"));
    setContentsMargins(8, 0, 4, 0);
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &RateMeter::refresh);
    timer->start(1s);
}

void RateMeter::count(Clock::time_point captured) {
    ++frames_;
    delays_ += Clock::now() - captured;
}

void RateMeter::refresh() {
    const Clock::time_point now = Clock::now();
    const double seconds = std::chrono::duration<double>(now - since_).count();
    setText(frames_ < 2 ? QString()
                        : tr("%1 fps · %2 ms delay")
                              .arg(qRound(frames_ / seconds))
                              .arg(qRound(std::chrono::duration<double, std::milli>(delays_).count() / frames_)));
    since_ = now;
    frames_ = 0;
    delays_ = {};
}

} // namespace mien
