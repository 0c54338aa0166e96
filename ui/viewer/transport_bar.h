#pragma once

#include "ui/playback/feed.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace mien {

/// Pause for anything that moves, and position and seeking for videos.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    /// `timeline` gets a button.
    TransportBar(Feed& feed, const Presenter& presenter, QAction* timeline);

    /// For a menu.
    QList<QAction*> commands() const { return {pause_, back_, forward_, frameBack_, frameOn_}; }

private:
    void showState();
    void showPosition();
    void skip(double seconds);

    Feed& feed_;
    std::optional<double> seconds_; ///< of the frame on screen
    QAction* pause_;
    QAction* back_;
    QAction* forward_;
    QAction* frameBack_;
    QAction* frameOn_;
    QList<QWidget*> seekingControls_;
    QSlider* slider_;
    QLabel* time_;
};

} // namespace mien
