#pragma once

#include "ui/services/gallery_service.h"

#include <QCache>
#include <QImage>

namespace mien {

/// The stored pictures of the visits that are on screen, which it reads in the background.
class VisitPictures : public QObject {
    Q_OBJECT

public:
    explicit VisitPictures(GalleryService& gallery);

    /// Null if there is none, or until `loaded`.
    QImage of(std::int64_t visit);
    /// The visit may have got a picture since it was asked for.
    void renew(std::int64_t visit);

Q_SIGNALS:
    void loaded();

private:
    void load();

    GalleryService& gallery_;
    QCache<std::int64_t, QImage> images_{400};
    std::deque<std::int64_t> wanted_; ///< the latest first
    bool isLoading_ = false;
};

} // namespace mien
