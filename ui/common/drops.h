#pragma once

#include <QDropEvent>
#include <QMimeData>
#include <QUrl>

namespace mien {

inline QStringList filesIn(const QDropEvent& event) {
    QStringList files;
    for (const QUrl& url : event.mimeData()->urls())
        if (url.isLocalFile())
            files << url.toLocalFile();
    return files;
}

/// Always as a copy: a file manager may delete what it believes was moved.
inline void acceptFiles(QDropEvent& event) {
    event.setDropAction(Qt::CopyAction);
    event.setAccepted(!filesIn(event).isEmpty());
}

} // namespace mien
