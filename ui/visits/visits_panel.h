#pragma once

#include "ui/visits/visits_model.h"

#include <QWidget>

namespace mien {

/// A timeline of who is and was in view, with its export and the choices to keep visits and to be notified.
class VisitsPanel : public QWidget {
    Q_OBJECT

public:
    VisitsPanel(VisitsModel& visits, const ViewSettings& settings, GalleryService& gallery, bool& notifies);

private:
    void askToExport();
    void keepFor(int days);

    VisitsModel& visits_;
    GalleryService& gallery_;
    SerialPool pool_;
};

} // namespace mien
