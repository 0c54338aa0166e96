#include "vision/watch/watch.h"

#include "vision/base/limits.h"
#include "vision/watch/events/hook.h"

namespace mien {

Watch::Watch(GalleryWatcher& gallery, const Options& options)
    : gallery_(gallery), tellsStrangersApart_(options.tellsStrangersApart) {
    if (options.onStoringTrouble)
        keeper_.emplace(gallery, options.onStoringTrouble, strangers_);
    galleryChanges_ = gallery.subscribe([this](const auto& /*state*/) { listPeople(); });
    listPeople();
}

void Watch::listPeople() {
    const std::lock_guard lock(listing_->mutex);
    const std::shared_ptr<const GalleryState> state = gallery_.state();
    Listing& listing = listing_->listing;
    listing.lacksPeople = state->trouble || state->revision == 0;
    listing.people.clear();
    for (const PersonId id : state->published)
        if (const Person* person = state->find(id))
            listing.people.emplace(person->id, person->name);
}

void Watch::listCameras(const std::vector<std::string>& watched, const std::vector<std::string>& spared) {
    const std::lock_guard lock(listing_->mutex);
    listing_->listing.cameras = watched;
    listing_->listing.spared = spared;
}

Session& Watch::open(const Analyzer& analyzer, SessionRequest request) {
    std::optional<VisitPlace> place;
    if (request.onVisits) {
        request.playback.isWatched = true;
        place.emplace(
            VisitPlace{clock_, keeper_.value(), tellsStrangersApart_ ? &strangers_ : nullptr, request.camera});
        request.onVisits = [this, show = request.onVisits](const VisitUpdate& update) {
            announce(update);
            show(update);
        };
    }
    const std::lock_guard lock(sessionsMutex_);
    return sessions_.emplace_back(analyzer, gallery_, request, place);
}

void Watch::close(const Session& session) {
    std::list<Session> closing; // destroyed outside the lock, so that no other camera waits for it
    const std::lock_guard lock(sessionsMutex_);
    closing.splice(closing.end(), sessions_,
                   std::ranges::find(sessions_, &session, [](const Session& one) { return &one; }));
}

void Watch::sendEvents(const EventRoutes& routes, const EventQueue::Warn& warn) {
    std::vector<Recipient> recipients = routes.others;
    if (!routes.program.empty())
        recipients.push_back(hookRecipient(routes.program));
    if (routes.broker)
        recipients.push_back(brokerRecipient(*routes.broker, [shared = listing_] {
            const std::lock_guard lock(shared->mutex);
            return shared->listing;
        }));
    auto hub = std::make_unique<EventHub>(recipients, warn, gallery_.file(), routes.blocksUntil);
    const std::lock_guard lock(eventsMutex_);
    hub_.swap(hub);
    announcesFiles_ = routes.includesFiles;
    for (const VisitUpdate& update : std::exchange(held_, std::nullopt).value_or(std::vector<VisitUpdate>()))
        hub_->tell(update);
}

void Watch::holdEvents() {
    std::unique_ptr<EventHub> old; // destroyed outside the lock, so that no camera waits for its recipients
    const std::lock_guard lock(eventsMutex_);
    old.swap(hub_);
    if (!held_)
        held_.emplace();
}

std::size_t Watch::countHeldEvents() const {
    const std::lock_guard lock(eventsMutex_);
    return held_ ? held_->size() : 0;
}

void Watch::announce(const VisitUpdate& update) {
    const std::lock_guard lock(eventsMutex_);
    if (!announcesFiles_ && !update.source.isCameraOrStream())
        return;
    if (hub_)
        return hub_->tell(update);
    VisitUpdate news = update;
    std::erase_if(news.events, [](const VisitEvent& event) { return event.kind == VisitEvent::Kind::Continues; });
    if (held_ && !news.events.empty())
        held_->push_back(std::move(news));
}

void requireDistinctCameras(const std::vector<std::string>& names) {
    if (names.size() > limits::cameras)
        throw Error("Mien watches at most %1 cameras.", {std::to_string(limits::cameras)});
    std::map<std::string, std::string> bySlug;
    for (const std::string& name : names)
        if (const auto [other, isNew] = bySlug.emplace(slugOf(name), name); !isNew)
            throw Error("The camera names \"%1\" and \"%2\" must differ in more than case and punctuation.",
                        {other->second, name});
}

} // namespace mien
