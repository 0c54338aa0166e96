#pragma once

#include <functional>
#include <string>
#include <vector>

// The log for bug reports. It must never hold a person's name, a file's name, an address or a password.
namespace mien {

/// Logs one of Mien's own steps. The caller must leave the user's text out. Thread-safe.
void logEvent(const char* subject, const std::string& text);

/// Logs a library's message, filtered by `withoutUserText`.
void logLibraryMessage(const char* library, const std::string& text);

/// Removes quoted text, addresses and paths from a message. The names of camera devices stay.
std::string withoutUserText(std::string message);

/// From now on, `echo` gets each line as it is logged.
void echoLog(std::function<void(const std::string&)> echo);

/// The latest 200 lines.
std::vector<std::string> recentLog();

} // namespace mien
