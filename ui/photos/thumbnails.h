#pragma once

#include "ui/photos/album_service.h"

#include <QCache>

namespace mien {

/// Small pictures of the open folder's faces and photos. One that isn't at hand is null, and is read in the background,
/// the last that was asked for first.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    explicit Thumbnails(const AlbumService& album);

    QImage of(const AlbumFace& face);
    QImage of(const AlbumPhoto& photo);

Q_SIGNALS:
    void loaded();

private:
    static constexpr int mostAtOnce = 2; // since a photo in another format than JPEG is held whole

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
