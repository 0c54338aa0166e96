#pragma once

#include "ui/services/gallery_service.h"
#include "vision/watch/watch.h"

namespace mien {

/// The window's `Watch`, whose sessions it closes in the background.
class WatchService : public QObject {
    Q_OBJECT

public:
    explicit WatchService(GalleryWatcher& gallery)
        : watch_(gallery,
                 {news_.relay([this](const std::optional<Error>& trouble) { Q_EMIT storingChanged(trouble); })}) {
        watch_.holdEvents(); // until the recipients are known
    }

    Watch& watch() { return watch_; }

    /// Sessions close in order, so that a camera is free before it is opened again. `closed` is called on any thread
    /// when the session, if there is one, and all earlier ones are closed.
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
    /// Visits can't be stored or, with nothing, those that waited are stored.
    void storingChanged(const std::optional<mien::Error>& trouble);

private:
    Jobs news_;
    Watch watch_;
    Jobs closing_;
};

} // namespace mien
