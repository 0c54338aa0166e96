#pragma once

#include "vision/watch/events/event.h"

#include <set>

namespace mien {

struct Message {
    std::string topic;
    std::string payload; ///< if empty, it clears what the broker has retained
    bool isRetained = true;
};

/// The cameras and people that Home Assistant is to have a device for.
struct Listing {
    std::vector<std::string> cameras = {}; ///< any other is announced with its first event
    std::vector<std::string> spared = {}; ///< cameras that exist but aren't watched here, whose topics stay as they are
    std::map<std::int64_t, std::string> people = {};
    /// The gallery can't be read, so no person's topics may be cleared.
    bool lacksPeople = false;

    bool operator==(const Listing&) const = default;
};

/// What is published under one base topic, with Home Assistant's discovery. docs/watching.md lists it.
class Topics {
public:
    static constexpr const char* discoveryFilter = "homeassistant/+/+/config";

    explicit Topics(std::string base, bool withPictures = false)
        : base_(std::move(base)), withPictures_(withPictures) {}

    Message availability(bool isOnline) const { return {base_ + "/status", isOnline ? "online" : "offline"}; }
    /// Every retained message, for a broker that may have lost them.
    std::vector<Message> state() const;
    bool lacksPeople() const { return listing_.lacksPeople; }
    void forget(const std::function<bool(std::int64_t)>& wasErased);
    /// Returns the messages that publish what is new, and that clear what is gone.
    std::vector<Message> list(const Listing& listing);
    /// Updates the camera's state. Returns the state's messages, and then the event's.
    std::vector<Message> follow(const WatchEvent& event);
    /// For a discovery message that the broker has retained: what clears it and its state, if it was published under
    /// this base topic for a camera or person that is gone.
    std::vector<Message> clearIfStale(const Message& retained) const;

private:
    struct Camera {
        bool isUp = true;
        WatchEvent latest;
    };

    std::string topicOf(const std::string& camera, const char* leaf) const {
        return base_ + '/' + slugOf(camera) + '/' + leaf;
    }
    std::string topicOf(std::int64_t person, const char* leaf) const {
        return base_ + "/people/" + std::to_string(person) + '/' + leaf;
    }
    void addDiscovery(const std::string& camera, std::vector<Message>& messages) const;
    void addDiscovery(std::int64_t person, std::vector<Message>& messages) const;
    void addState(const std::string& camera, std::vector<Message>& messages) const;
    void addState(std::int64_t person, std::vector<Message>& messages) const;

    std::string base_;
    bool withPictures_;
    Listing listing_;
    std::map<std::string, Camera> cameras_;
    std::set<std::string> dropped_; ///< cameras that left the listing, whose last events must not announce them again
    std::map<std::int64_t, double> lastSeen_;
};

} // namespace mien
