#pragma once

#include "ui/services/gallery_service.h"
#include "vision/watch/watch.h"

namespace mien {

/// The window's `Watch`, whose sessions it closes in the background.
class WatchService : public QObject {
    Q_OBJECT

public:
    explicit WatchService(GalleryWatcher& gallery)
        : watch_(gallery, {storingEvents_.relay(
                              [this](const std::optional<Error>& trouble) { Q_EMIT storingChanged(trouble); })}) {
        watch_.holdEvents(); // until the recipients are known
    }

    Watch& watch() { return watch_; }

    /// Sessions close in order, so that a camera is free before it is reopened. `closed` is called on a worker thread
    /// once `session`, which may be null, and all earlier sessions are closed.
    void close(const Session* session, const std::function<void()>& closed) {
        const auto work = [=, this] {
            if (session)
                watch_.close(*session);
            closed();
        };
        closing_.run(work, [] {});
    }
    void waitUntilClosed() { closing_.wait(); }

Q_SIGNALS:
    /// Storing visits has failed or, with no error, the waiting visits have been stored.
    void storingChanged(const std::optional<mien::Error>& trouble);

private:
    Jobs storingEvents_;
    Watch watch_;
    Jobs closing_;
};

} // namespace mien
