#include "vision/watch/events/announcer.h"

namespace mien {
namespace {

void describe(const Visit& visit, WatchEvent& event) {
    event.blinked = visit.blinked;
    event.isPerson = visit.isLive;
    event.lastSeen = visit.left;
    if (visit.face)
        event.picture = {visit.face, &visit.face->crop};
}

} // namespace

void Announcer::refresh(const Visit& visit, double time) {
    std::optional<WatchEvent> recount;
    for (Arrival& arrival : open_) {
        if (arrival.log != visit.id)
            continue;
        const bool isRenamed = arrival.person == visit.person && arrival.event.name != visit.name;
        if (isRenamed || (arrival.event.isPerson == false) != visit.isPrint())
            recount = {
                .kind = WatchEvent::Kind::Named, .camera = arrival.event.camera, .time = time, .isRecount = true};
        if (isRenamed)
            arrival.event.name = visit.name;
        describe(visit, arrival.event);
    }
    if (recount)
        add(std::move(*recount));
}

void Announcer::add(WatchEvent event) {
    std::set<std::int64_t> counted;
    for (const Arrival& arrival : open_) {
        if (arrival.event.camera != event.camera || arrival.event.isPerson == false ||
            !counted.insert(arrival.log).second)
            continue;
        event.present.push_back(arrival.event.name);
        if (arrival.person)
            event.people.emplace(arrival.event.name, *arrival.person);
    }
    events_.push_back(std::move(event));
}

void Announcer::tell(WatchEvent::Kind kind, std::int64_t log, const StoredVisit& whose, double time) {
    std::vector<WatchEvent> events;
    for (Arrival& arrival : open_) {
        if (arrival.log != log)
            continue;
        arrival.person = whose.person;
        if (std::exchange(arrival.event.name, whose.name) != whose.name || kind == WatchEvent::Kind::Left) {
            WatchEvent& event = events.emplace_back(arrival.event);
            std::tie(event.kind, event.time) = std::pair(kind, time);
            if (whose.person)
                event.people.emplace(whose.name, *whose.person);
        }
    }
    if (kind == WatchEvent::Kind::Left)
        std::erase_if(open_, [&](const Arrival& arrival) { return arrival.log == log; });
    for (WatchEvent& event : events)
        add(std::move(event));
}

std::vector<WatchEvent> Announcer::follow(const VisitUpdate& update) {
    using Kind = VisitEvent::Kind;
    const bool isLive = update.source.isLive();
    const double time = isLive ? calendarSeconds() : update.now;
    // A reopened camera has a new log, which doesn't know of the outage.
    if (update.hasPictures && down_.erase(update.camera) > 0)
        add({WatchEvent::Kind::CameraUp, update.camera, time});
    for (const auto& [kind, visit, host] : update.events) {
        refresh(visit, time);
        if (kind == Kind::Arrived) {
            WatchEvent event{WatchEvent::Kind::Arrived, update.camera, time, isLive, ++arrivals_, visit.name};
            describe(visit, event);
            open_.push_back({event, visit.id, visit.person});
            if (visit.person)
                event.people.emplace(visit.name, *visit.person);
            add(std::move(event));
        } else if (kind == Kind::Named) {
            tell(WatchEvent::Kind::Named, visit.id, visit, time);
        } else if (kind == Kind::Absorbed) {
            // An arrival can't be retracted, so it stays open, and ends with the visit that absorbed it.
            for (Arrival& arrival : open_)
                arrival.log = arrival.log == visit.id ? host : arrival.log;
            tell(WatchEvent::Kind::Named, host, visit, time);
        } else if (kind == Kind::Left || kind == Kind::Erased) {
            for (Arrival& arrival : open_)
                if (arrival.log == visit.id && kind == Kind::Erased)
                    arrival.event.picture.reset();
            tell(WatchEvent::Kind::Left, visit.id, kind == Kind::Left ? StoredVisit(visit) : StoredVisit(), time);
        } else if (kind == Kind::Down && down_.insert(update.camera).second) {
            add({WatchEvent::Kind::CameraDown, update.camera, time});
        } else if (kind == Kind::Up && down_.erase(update.camera) > 0) {
            add({WatchEvent::Kind::CameraUp, update.camera, time});
        }
    }
    return std::exchange(events_, {});
}

std::vector<WatchEvent> Announcer::endAll() {
    while (!open_.empty()) {
        const Arrival arrival = open_.front();
        tell(WatchEvent::Kind::Left, arrival.log, {.person = arrival.person, .name = arrival.event.name},
             arrival.event.isLive ? calendarSeconds() : arrival.event.time);
    }
    return std::exchange(events_, {});
}

} // namespace mien
