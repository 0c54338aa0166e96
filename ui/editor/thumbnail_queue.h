#pragma once

#include "ui/common/jobs.h"

#include <QCache>
#include <QImage>

namespace mien {

/// Makes a list's pictures in the background, one at a time. The latest request comes first, since it is in view.
class ThumbnailQueue : public QObject {
    Q_OBJECT

public:
    using Make = std::function<QImage()>;

    /// A null image until `ready`, or if `make` throws.
    QImage get(int key, Make make);
    void forget(int key);
    void clear();

Q_SIGNALS:
    void ready(int key);

private:
    void makeNext();

    QCache<int, QImage> images_{200 << 20}; ///< the cost is in bytes
    QList<std::pair<int, Make>> wanted_;
    std::optional<int> making_;
    bool isStale_ = false; ///< the picture that is being made has been forgotten since
    Jobs jobs_;
};

} // namespace mien
