#pragma once

#include "ui/playback/feed.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace mien {

/// Pauses any moving source, and shows and seeks a video's position.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    /// `timeline` gets a button.
    TransportBar(Feed& feed, QAction* timeline);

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
