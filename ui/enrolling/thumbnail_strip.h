#pragma once

#include <QListWidget>

namespace mien {

/// A wrapping row of face pictures.
class ThumbnailStrip : public QListWidget {
public:
    ThumbnailStrip(int side, int rowsShown, const QString& accessibleName);

    /// `description` is for the tool tip and for screen readers. A marked picture gets a warning sign.
    QListWidgetItem* add(const QImage& picture, const QString& description, bool isMarked = false);
};

} // namespace mien
