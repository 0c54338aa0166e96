#pragma once

#include "ui/watch/corrections.h"

class QAction;

namespace mien {

/// The corrections of the visit that is selected in a list.
class VisitActions : public QObject {
    Q_OBJECT

public:
    /// `selected` gives null if there is none. The actions' object names end in `suffix`.
    VisitActions(Corrections& corrections, GalleryService& gallery, std::function<const Visit*()> selected,
                 const QByteArray& suffix, QObject* parent);

    QAction* const name;
    QAction* const rejectName;
    QAction* const overrule;

    /// Call it when the selection or its visit has changed. Only a camera's visit can be a print.
    void refresh(bool isOfCamera);

private:
    const Corrections& corrections_;
    std::function<const Visit*()> selected_;
};

} // namespace mien
