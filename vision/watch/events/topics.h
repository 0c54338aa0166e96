#pragma once

#include "vision/watch/events/event.h"

namespace mien {

struct Message {
    std::string topic;
    std::string payload;
    bool isRetained = true;
};

/// What is published under one base topic, with Home Assistant's discovery. docs/watching.md lists it.
class Topics {
public:
    Topics(std::string base, const std::vector<std::string>& cameras);

    Message availability(bool isOnline) const { return {base_ + "/status", isOnline ? "online" : "offline"}; }
    /// Every retained message, for a broker that may have lost them.
    std::vector<Message> state() const;
    void forget(const std::function<bool(std::int64_t)>& wasErased);
    /// Updates the camera's state. Returns the state's messages, and then the event's.
    std::vector<Message> follow(const WatchEvent& event);

private:
    struct Camera {
        bool isUp = true;
        WatchEvent latest;
    };

    std::string topicOf(const std::string& camera, const char* leaf) const {
        return base_ + '/' + slugOf(camera) + '/' + leaf;
    }
    void addDiscovery(const std::string& camera, std::vector<Message>& messages) const;
    void addState(const std::string& camera, std::vector<Message>& messages) const;

    std::string base_;
    std::map<std::string, Camera> cameras_;
};

} // namespace mien
