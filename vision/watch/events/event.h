#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mien {

/// An event for other programs: a hook, an MQTT broker or standard output.
struct WatchEvent {
    enum class Kind { Arrived, Named, Left, CameraDown, CameraUp };
    static constexpr std::array kindNames{"arrived", "named", "left", "camera-down", "camera-up"};

    Kind kind = Kind::Arrived;
    std::string camera;
    double time = 0; ///< seconds since 1970 if it is live, else into the file
    bool isLive = true;
    std::int64_t visit = 0; ///< counts one run's arrivals from 1
    std::string name = {};  ///< empty for a stranger
    /// The names of everyone in the camera's view after this event, prints aside. Not in the JSON.
    std::vector<std::string> present = {};
    std::optional<bool> blinked = {};                ///< so far; nothing if the eyes were never judged
    std::map<std::string, std::int64_t> people = {}; ///< person ids by name, for the names in this event
    std::optional<bool> isPerson = {};               ///< false for a print or a screen; nothing while that isn't known
    double lastSeen = 0;                             ///< like `time`
    std::shared_ptr<const std::vector<unsigned char>> picture = {}; ///< the visit's best so far, as JPEG
    /// Nothing has happened but that `present` has changed. Only a recipient that keeps a state gets such an event.
    bool isRecount = false;

    /// Clears the names of erased people. Returns false if that leaves a `Named` event without a name.
    bool forget(const std::function<bool(std::int64_t)>& wasErased);

    /// One line, without a newline. Home Assistant wants the kind as "event_type" too.
    std::string json(bool withEventType = false) const;
};

/// A camera's name in lower-case ASCII letters, digits and underscores, for topics and environment variables.
std::string slugOf(const std::string& name);

} // namespace mien
