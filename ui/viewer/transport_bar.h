#pragma once

#include "ui/playback/face_history.h"

#include <QWidget>

class QMenu;
class QSlider;
class QToolButton;

namespace mien {

/// Pauses any moving source, and sets a video's position, speed and sound.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    /// `timeline` gets a button. `playsSound` is the preference, which it keeps up to date.
    TransportBar(Feed& feed, const FaceHistory& history, bool& playsSound, QAction* timeline);

    QList<QAction*> commands() const {
        return {pause_, back_, forward_, frameBack_, frameOn_, goTo_, slower_, faster_, sound_};
    }

Q_SIGNALS:
    void announced(const QString& message);

private:
    void showState();
    void showPosition();
    void skip(double seconds);
    QMenu* createSpeedMenu();
    void connectSound(bool& playsSound);

    Feed& feed_;
    const FaceHistory& history_;
    std::optional<double> seconds_; ///< of the frame on screen
    QAction* pause_;
    QAction* back_;
    QAction* forward_;
    QAction* frameBack_;
    QAction* frameOn_;
    QAction* goTo_;
    QAction* slower_;
    QAction* faster_;
    QAction* sound_;
    QList<QWidget*> seekingControls_;
    QSlider* slider_;
    QToolButton* time_;
    QToolButton* speed_ = nullptr;
};

} // namespace mien
