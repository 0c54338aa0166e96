#pragma once

#include "ui/services/gallery_service.h"

#include <QWidget>

namespace mien {

/// Says what to do first. It goes once someone is enrolled, or when it is closed.
class WelcomeCard : public QWidget {
    Q_OBJECT

public:
    /// `isWanted` is the remembered choice, and each of `ways` gets a button.
    WelcomeCard(const GalleryService& gallery, bool& isWanted, const QList<QAction*>& ways);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace mien
