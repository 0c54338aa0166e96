#pragma once

#include "ui/photos/album_service.h"

class QAction;

namespace mien {

/// Exchanging names with other photo tools, through the photos' tags.
class TagActions : public QObject {
    Q_OBJECT

public:
    TagActions(const SharedAnalyzer& analyzer, GalleryService& gallery, AlbumService& album, QWidget* window);

    QAction* const write;
    QAction* const enrol;

Q_SIGNALS:
    void announced(const QString& message);

private:
    void showState();
    void writeSidecars();
    void enrolTagged();
    void offerToRemove(const QString& name);
    void report(const QString& summary, const std::vector<Error>& failures);

    const SharedAnalyzer& analyzer_;
    GalleryService& gallery_;
    AlbumService& album_;
    QWidget* window_;
    Jobs jobs_;
};

} // namespace mien
