#pragma once

#include "ui/faces/faces_model.h"

#include <QWidget>

namespace mien {

/// The faces in view, each with its crop, its estimates and bars for its likeliest expressions.
class FacesPanel : public QWidget {
    Q_OBJECT

public:
    explicit FacesPanel(const Feed& feed);

Q_SIGNALS:
    void nameRequested(const std::shared_ptr<const mien::Shown>& shown, std::size_t face);

private:
    FacesModel* model_;
};

} // namespace mien
