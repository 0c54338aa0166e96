#pragma once

#include "ui/faces/faces_model.h"

#include <QTimer>
#include <QWidget>

namespace mien {

/// The faces in view, each with its crop, its estimates and bars for its likeliest expressions.
class FacesPanel : public QWidget {
    Q_OBJECT

public:
    FacesPanel();

    void setFrame(const ViewFramePtr& frame);

Q_SIGNALS:
    void nameRequested(const mien::ViewFramePtr& frame, std::size_t face);

private:
    FacesModel* model_;
    ViewFramePtr newest_;
    QTimer throttle_;
};

} // namespace mien
