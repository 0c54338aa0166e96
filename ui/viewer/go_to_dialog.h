#pragma once

#include "ui/playback/face_history.h"

#include <QDialog>

namespace mien {

/// Asks for a time or a frame of the playing video, and goes there.
class GoToDialog : public QDialog {
    Q_OBJECT

public:
    /// It deletes itself on closing.
    GoToDialog(Feed& feed, const FaceHistory& history, QWidget* parent);

    /// Reads "83.5", "1:23.5" or "1:02:03", with a point or a comma, and "#120" or "frame 120".
    static std::optional<double> secondsIn(const QString& text, const FaceTable& table);
};

} // namespace mien
