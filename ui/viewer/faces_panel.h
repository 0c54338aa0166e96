#pragma once

#include "ui/playback/face_choice.h"
#include "ui/viewer/faces_model.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;

namespace mien {

/// The faces in view, each with its crop, its estimates and meters of its expression and strongest movements.
class FacesPanel : public QWidget {
    Q_OBJECT

public:
    /// `welcome` and `questions` are placed above the list.
    FacesPanel(FaceChoice& choice, QWidget* welcome, QWidget* questions);

    /// Why nobody can be named. Empty if all is well.
    void setTrouble(const QString& message);
    void setFrame(const ViewFramePtr& frame);

Q_SIGNALS:
    void nameRequested(const mien::ViewFramePtr& frame, std::size_t face);

private:
    void showFaces();
    void showChoice();

    FaceChoice& choice_;
    FacesModel* model_;
    RowList* list_;
    QPushButton* name_;
    QLabel* trouble_;
    ViewFramePtr newest_;
    QTimer throttle_;
    bool isFollowing_ = false; ///< the selection is being changed by code, not by the user
};

} // namespace mien
