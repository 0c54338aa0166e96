#pragma once

#include <QDropEvent>
#include <QMimeData>
#include <QUrl>

#include <filesystem>
#include <vector>

namespace mien {

/// The dropped local files. Paths are decoded byte for byte, since a name need not be UTF-8.
inline std::vector<std::filesystem::path> filesIn(const QDropEvent& event) {
    std::vector<std::filesystem::path> files;
    for (const QUrl& url : event.mimeData()->urls())
        if (url.isLocalFile())
            files.emplace_back(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString());
    return files;
}

/// Always as a copy: a file manager may delete what it believes was moved.
inline void acceptFiles(QDropEvent& event) {
    event.setDropAction(Qt::CopyAction);
    event.setAccepted(!filesIn(event).empty());
}

} // namespace mien
