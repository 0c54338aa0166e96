#pragma once

#include "vision/media/source.h"

#include <QLabel>

namespace mien {

/// Shows how many frames are painted a second, and how long after their capture.
class RateMeter : public QLabel {
    Q_OBJECT

public:
    RateMeter();

    void count(Clock::time_point captured);

private:
    void refresh();

    Clock::time_point since_ = Clock::now();
    int frames_ = 0;
    Clock::duration delays_{};
};

} // namespace mien
