#include "vision/watch/events/topics.h"

#include <nlohmann/json.hpp>

namespace mien {
namespace {

using Payload = nlohmann::json;

std::string payloadText(const Payload& payload) {
    return payload.dump(-1, ' ', false, Payload::error_handler_t::replace);
}

} // namespace

Topics::Topics(std::string base, const std::vector<std::string>& cameras) : base_(std::move(base)) {
    for (const std::string& camera : cameras)
        cameras_.try_emplace(camera);
}

void Topics::addDiscovery(const std::string& camera, std::vector<Message>& messages) const {
    const std::string device = slugOf(base_) + '-' + slugOf(camera);
    const auto add = [&](const std::string& component, const char* key, bool needsPictures, Payload config) {
        const std::string id = device + '-' + key;
        config["unique_id"] = id;
        config["device"] = {{"identifiers", Payload::array({device})}, {"name", camera}, {"manufacturer", "Mien"}};
        config["origin"] = {{"name", "Mien"}};
        config["availability"].push_back({{"topic", availability(true).topic}});
        if (needsPictures)
            config["availability"].push_back({{"topic", topicOf(camera, "status")}});
        config["availability_mode"] = "all";
        messages.push_back({"homeassistant/" + component + '/' + id + "/config", payloadText(config)});
    };
    add("event", "visitor", false,
        {{"name", "Visitor"}, {"state_topic", topicOf(camera, "event")}, {"event_types", WatchEvent::kindNames}});
    add("sensor", "people", true,
        {{"name", "People"},
         {"state_topic", topicOf(camera, "people")},
         {"value_template", "{{ value_json.count }}"},
         {"state_class", "measurement"},
         {"json_attributes_topic", topicOf(camera, "people")}});
    add("binary_sensor", "camera", false,
        {{"name", "Camera"},
         {"state_topic", topicOf(camera, "status")},
         {"device_class", "connectivity"},
         {"payload_on", "online"},
         {"payload_off", "offline"}});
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
    messages.push_back(availability(true));
    return messages;
}

void Topics::forget(const std::function<bool(std::int64_t)>& wasErased) {
    for (auto& [name, camera] : cameras_)
        camera.latest.forget(wasErased);
}

std::vector<Message> Topics::follow(const WatchEvent& event) {
    std::vector<Message> messages;
    const auto [entry, isNew] = cameras_.try_emplace(event.camera);
    if (isNew)
        addDiscovery(event.camera, messages);
    Camera& camera = entry->second;
    camera.latest = event;
    if (event.kind >= WatchEvent::Kind::CameraDown)
        camera.isUp = event.kind == WatchEvent::Kind::CameraUp;
    addState(event.camera, messages);
    messages.push_back({topicOf(event.camera, "event"), event.json(true), false});
    return messages;
}

} // namespace mien
