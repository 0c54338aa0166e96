#pragma once

#include "vision/watch/events/broker.h"
#include "vision/watch/events/event_hub.h"
#include "vision/watch/session.h"

namespace mien {

/// Where a watch sends arrivals, departures and outages.
struct EventRoutes {
    std::filesystem::path program = {}; ///< is run for each event
    std::optional<Broker> broker = {};
    std::vector<Recipient> others = {};
    bool includesFiles = false; ///< if not, only cameras and streams produce events
    /// For files only: wait for slow recipients instead of dropping events, until this stop is requested.
    std::optional<std::stop_token> blocksUntil = {};
};

/// A program's sources, with their visits, the strangers among them, and their events. The window and the live commands
/// each have one, and only show what it does. Any thread may use it.
class Watch {
public:
    /// What a saved camera is analysed for, whatever is drawn.
    static constexpr Analyses analyses{Analysis::Recognition, Analysis::Eyes, Analysis::Liveness};

    struct Options {
        /// Without it, nothing is logged or stored, and the gallery is only read.
        VisitKeeper::Trouble onStoringTrouble = {};
        bool tellsStrangersApart = true;
    };

    Watch(GalleryWatcher& gallery, const Options& options);

    /// Returns at once. The session lasts until `close`.
    Session& open(const Analyzer& analyzer, SessionRequest request);
    /// Returns when the session's last visits have been reported, and stored if possible.
    void close(const Session& session);

    StrangerBook& strangers() { return strangers_; }
    /// The visits that wait because storing has failed.
    std::size_t countUnstored() const { return keeper_ ? keeper_->countUnstored() : 0; }

    /// Starts sending to `routes`, beginning with any held events. `warn` is called on any thread.
    void sendEvents(const EventRoutes& routes, const EventQueue::Warn& warn);
    /// The cameras that a broker is told of; see `Listing`.
    void listCameras(const std::vector<std::string>& watched, const std::vector<std::string>& spared = {});
    /// Sends a `Left` event for each open arrival, which may take some seconds, and then holds all events.
    void holdEvents();
    std::size_t countHeldEvents() const;

private:
    struct SharedListing {
        std::mutex mutex;
        Listing listing;
    };

    void listPeople();
    void announce(const VisitUpdate& update);

    GalleryWatcher& gallery_;
    const bool tellsStrangersApart_;
    StrangerBook strangers_;
    std::optional<VisitKeeper> keeper_;
    VisitClock clock_;
    const std::shared_ptr<SharedListing> listing_ = std::make_shared<SharedListing>(); ///< a recipient may outlive this
    Subscription galleryChanges_;

    mutable std::mutex eventsMutex_; // for the three below
    std::unique_ptr<EventHub> hub_;
    std::optional<std::vector<VisitUpdate>> held_;
    bool announcesFiles_ = false;

    std::mutex sessionsMutex_;
    std::list<Session> sessions_; ///< last, since they use all the rest
};

/// Throws Error if there are too many cameras, or if two of the names would share their topics.
void requireDistinctCameras(const std::vector<std::string>& names);

} // namespace mien
