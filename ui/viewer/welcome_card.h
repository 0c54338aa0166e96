#pragma once

#include "ui/services/gallery_service.h"

#include <QWidget>

namespace mien {

/// Says what to do first, until someone is enrolled or the user closes the card.
class WelcomeCard : public QWidget {
    Q_OBJECT

public:
    /// Closing the card clears `isWanted`. Each action gets a button.
    WelcomeCard(const GalleryService& gallery, bool& isWanted, const QList<QAction*>& actions);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace mien
