#pragma once

#include <filesystem>

// What the window and `mien watch` agree on about the recipients of events.
namespace mien {

constexpr const char* brokerKeyringKey = "MQTT broker";
constexpr const char* brokerPasswordVariable = "MIEN_MQTT_PASSWORD";

/// Resolves a path, or a name on $PATH. Throws Error unless it is an executable.
std::filesystem::path findProgram(const std::string& name);

} // namespace mien
