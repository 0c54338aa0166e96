#include "vision/watch/events/topics.h"

#include <nlohmann/json.hpp>

#include "vision/base/calendar.h"

namespace mien {
namespace {

using Payload = nlohmann::json;

std::string payloadText(const Payload& payload) {
    return payload.dump(-1, ' ', false, Payload::error_handler_t::replace);
}

/// One device of Home Assistant's, whose entities are added to `messages`.
struct Device {
    std::string id;
    std::string name;
    std::string status; ///< the topic that says whether Mien runs
    std::vector<Message>& messages;

    void add(const std::string& component, const char* key, Payload config) const {
        const std::string entity = id + '-' + key;
        config["unique_id"] = entity;
        config["device"] = {{"identifiers", Payload::array({id})}, {"name", name}, {"manufacturer", "Mien"}};
        config["origin"] = {{"name", "Mien"}};
        Payload& needs = config["availability"];
        needs.push_back({{"topic", status}});
        std::swap(needs.front(), needs.back());
        config["availability_mode"] = "all";
        messages.push_back({"homeassistant/" + component + '/' + entity + "/config", payloadText(config)});
    }
};

} // namespace

void Topics::addDiscovery(const std::string& camera, std::vector<Message>& messages) const {
    const Device device{slugOf(base_) + '-' + slugOf(camera), camera, availability(true).topic, messages};
    device.add(
        "event", "visitor",
        {{"name", "Visitor"}, {"state_topic", topicOf(camera, "event")}, {"event_types", WatchEvent::kindNames}});
    device.add("sensor", "people",
               {{"name", "People"},
                {"state_topic", topicOf(camera, "people")},
                {"value_template", "{{ value_json.count }}"},
                {"state_class", "measurement"},
                {"availability", Payload::array({Payload{{"topic", topicOf(camera, "status")}}})},
                {"json_attributes_topic", topicOf(camera, "people")}});
    device.add("binary_sensor", "camera",
               {{"name", "Camera"},
                {"state_topic", topicOf(camera, "status")},
                {"device_class", "connectivity"},
                {"payload_on", "online"},
                {"payload_off", "offline"}});
    if (withPictures_)
        device.add(
            "image", "picture",
            {{"name", "Last visitor"}, {"image_topic", topicOf(camera, "picture")}, {"content_type", "image/jpeg"}});
}

void Topics::addDiscovery(std::int64_t person, std::vector<Message>& messages) const {
    const Device device{slugOf(base_) + "-person-" + std::to_string(person), listing_.people.at(person),
                        availability(true).topic, messages};
    device.add("binary_sensor", "presence",
               {{"name", "In view"}, {"state_topic", topicOf(person, "presence")}, {"device_class", "occupancy"}});
    device.add("sensor", "last_seen",
               {{"name", "Last seen"}, {"state_topic", topicOf(person, "last_seen")}, {"device_class", "timestamp"}});
}

void Topics::addState(std::int64_t person, std::vector<Message>& messages) const {
    const auto sees = [person](const std::pair<const std::string, Camera>& camera) {
        const WatchEvent& latest = camera.second.latest;
        return std::ranges::any_of(latest.people, [&](const auto& entry) {
            return entry.second == person && std::ranges::count(latest.present, entry.first) > 0;
        });
    };
    messages.push_back({topicOf(person, "presence"), std::ranges::any_of(cameras_, sees) ? "ON" : "OFF"});
    // Otherwise the time from an earlier run stays.
    if (lastSeen_.contains(person))
        messages.push_back({topicOf(person, "last_seen"), calendarText(lastSeen_.at(person))});
}

void Topics::addState(const std::string& camera, std::vector<Message>& messages) const {
    const Camera& state = cameras_.at(camera);
    std::vector<std::string> names = state.latest.present;
    const std::size_t strangers = std::erase(names, "");
    messages.push_back({topicOf(camera, "status"), state.isUp ? "online" : "offline"});
    messages.push_back(
        {topicOf(camera, "people"),
         payloadText({{"count", state.latest.present.size()}, {"names", names}, {"strangers", strangers}})});
}

std::vector<Message> Topics::state() const {
    std::vector<Message> messages;
    for (const auto& [name, camera] : cameras_) {
        addDiscovery(name, messages);
        addState(name, messages);
    }
    for (const auto& [person, name] : listing_.people) {
        addDiscovery(person, messages);
        addState(person, messages);
    }
    messages.push_back(availability(true));
    return messages;
}

void Topics::forget(const std::function<bool(std::int64_t)>& wasErased) {
    for (auto& [name, camera] : cameras_)
        camera.latest.forget(wasErased);
}

std::vector<Message> Topics::list(const Listing& listing) {
    if (listing == listing_)
        return {};
    const std::vector<Message> before = state();
    for (const std::string& camera : listing_.cameras) {
        if (std::ranges::count(listing.cameras, camera) == 0) {
            cameras_.erase(camera);
            dropped_.insert(camera);
        }
    }
    for (const std::string& camera : listing.cameras) {
        cameras_.try_emplace(camera);
        dropped_.erase(camera);
    }
    const std::map<std::int64_t, std::string> known = std::exchange(listing_, listing).people;
    if (listing.lacksPeople)
        listing_.people = known;

    std::vector<Message> messages;
    for (const Message& old : before)
        std::ranges::copy(clearIfStale(old), std::back_inserter(messages));
    for (const Message& message : state())
        if (std::ranges::none_of(before, [&](const Message& old) {
                return old.topic == message.topic && old.payload == message.payload;
            }))
            messages.push_back(message);
    return messages;
}

std::vector<Message> Topics::clearIfStale(const Message& retained) const {
    if (!retained.topic.starts_with("homeassistant/") || retained.payload.find("Mien") == std::string::npos)
        return {};
    const Payload config = Payload::parse(retained.payload, nullptr, false);
    const auto text = [&](const char* path) {
        const Payload::json_pointer place(path);
        return config.contains(place) && config[place].is_string() ? config[place].get<std::string>() : std::string();
    };
    if (text("/origin/name") != "Mien" || text("/availability/0/topic") != availability(true).topic)
        return {};
    const std::string device = text("/device/identifiers/0");
    const std::string prefix = slugOf(base_) + '-';
    const auto isItsCamera = [&](const std::string& camera) { return device == prefix + slugOf(camera); };
    const bool isWatched = std::ranges::any_of(cameras_, isItsCamera, [](const auto& entry) { return entry.first; });
    const bool isListed = std::ranges::any_of(
        listing_.people, [&](const auto& entry) { return device == prefix + "person-" + std::to_string(entry.first); });
    const bool isWanted = isWatched ? withPictures_ || !config.contains("image_topic")
                                    : isListed || std::ranges::any_of(listing_.spared, isItsCamera) ||
                                          (listing_.lacksPeople && device.starts_with(prefix + "person-"));
    if (isWanted)
        return {};
    std::vector<Message> messages{{retained.topic, ""}};
    // Events aren't retained, and an empty one would reach subscribers.
    if (const std::string topic = text("/state_topic"); topic.starts_with(base_ + '/') &&
                                                        !config.contains("event_types") &&
                                                        topic.find_first_of("+#") == std::string::npos)
        messages.push_back({topic, ""});
    return messages;
}

std::vector<Message> Topics::follow(const WatchEvent& event) {
    std::vector<Message> messages;
    if (!dropped_.contains(event.camera)) {
        const auto [entry, isNew] = cameras_.try_emplace(event.camera);
        if (isNew)
            addDiscovery(event.camera, messages);
        Camera& camera = entry->second;
        std::map<std::string, std::int64_t> involved = std::exchange(camera.latest, event).people;
        camera.latest.picture.reset();
        if (event.kind >= WatchEvent::Kind::CameraDown)
            camera.isUp = event.kind == WatchEvent::Kind::CameraUp;
        addState(event.camera, messages);

        if (event.isLive && event.isPerson != false && event.people.contains(event.name)) {
            double& seen = lastSeen_[event.people.at(event.name)];
            seen = std::max(seen, event.lastSeen);
        }
        involved.insert(event.people.begin(), event.people.end());
        for (const auto& [name, person] : involved)
            if (listing_.people.contains(person))
                addState(person, messages);
    }
    if (event.isRecount)
        return messages;
    // Not retained, so that no face stays on the broker. Before the event, which may make an automation send it on.
    if (withPictures_ && event.picture && !event.picture->empty())
        messages.push_back({topicOf(event.camera, "picture"), {event.picture->begin(), event.picture->end()}, false});
    messages.push_back({topicOf(event.camera, "event"), event.json(true), false});
    return messages;
}

} // namespace mien
