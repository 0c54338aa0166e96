#pragma once

#include "ui/photos/album_service.h"

#include <QCache>

namespace mien {

/// Thumbnails of the open folder's faces and photos. An uncached thumbnail is returned as a null image and loaded in
/// the background, latest request first.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    explicit Thumbnails(const AlbumService& album);

    QImage of(const AlbumFace& face);
    QImage of(const AlbumPhoto& photo);

Q_SIGNALS:
    void loaded();

private:
    static constexpr int mostAtOnce = 2; // few, since a photo that isn't a JPEG is decoded at full size

    using Job = std::pair<QByteArray, std::function<QImage()>>;

    QImage find(Job job);
    void loadNext();

    const AlbumService& album_;
    QCache<QByteArray, QImage> cache_{48 << 20};
    std::deque<Job> waiting_;
    QSet<QByteArray> loading_;
    Jobs jobs_{mostAtOnce};
};

} // namespace mien
