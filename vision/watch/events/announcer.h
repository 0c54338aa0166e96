#pragma once

#include "vision/watch/events/event.h"
#include "vision/watch/visit_session.h"

namespace mien {

/// Turns the visit logs of any number of cameras into events, in which each arrival has exactly one departure.
class Announcer {
public:
    std::vector<WatchEvent> follow(const VisitUpdate& update);
    /// A `Left` event for each arrival that has none yet.
    std::vector<WatchEvent> endAll();

private:
    struct Arrival {
        WatchEvent event; ///< as last announced
        std::int64_t log; ///< the id of the log's visit with which it ends
        std::optional<PersonId> person;
    };

    /// Emits `kind` for the arrivals of the log's visit `log`. `Named` is emitted only if the name changes.
    void tell(WatchEvent::Kind kind, std::int64_t log, const StoredVisit& whose, double time);
    /// Brings the visit's arrivals up to date, and emits a recount if that changes who is present.
    void refresh(const Visit& visit, double time);
    void add(WatchEvent event);

    std::vector<Arrival> open_;
    std::set<std::string> down_;
    std::vector<WatchEvent> events_;
    std::int64_t arrivals_ = 0;
};

} // namespace mien
