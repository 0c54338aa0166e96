#pragma once

#include "vision/gallery/gallery_watcher.h"
#include "vision/watch/visits/visit_log.h"

namespace mien {

/// Stores a program's visits in the gallery every two seconds, if the user keeps visits, and erases the expired ones.
/// What can't be stored waits for the next try, also after its camera has been closed. Any thread may use it.
class VisitKeeper {
public:
    /// Called once when storing fails, and with no error on recovery. Called on any thread, and must not throw.
    using Trouble = std::function<void(const std::optional<Error>&)>;

    /// Keeps `strangers` in step with the gallery, and stores them if the user has switched that on.
    VisitKeeper(GalleryWatcher& gallery, Trouble onTrouble, StrangerBook& strangers);

    void keep(const std::vector<VisitEvent>& events);
    void keep(const Uptime& uptime);
    void store(const std::stop_token& stop = {});

    /// The visits and outages that wait because storing has failed.
    std::size_t countUnstored() const;

private:
    using Events = std::map<std::int64_t, VisitEvent>; ///< the latest event of each visit

    void write(Gallery& gallery, Events& events) const;
    void storeUptimes(const std::stop_token& stop);
    void eraseExpired(const std::stop_token& stop);
    void recallStrangers(const std::stop_token& stop);

    GalleryWatcher& gallery_;
    const Trouble onTrouble_;
    StrangerBook& strangers_;

    mutable std::mutex mutex_; // for the three below
    Events waiting_;
    std::map<std::int64_t, Uptime> uptimes_;
    std::size_t unstored_ = 0;

    std::mutex storeMutex_;
    std::shared_ptr<const GalleryState> followed_; ///< only used by the subscription
    Subscription subscription_;
    std::jthread ticker_;
};

} // namespace mien
