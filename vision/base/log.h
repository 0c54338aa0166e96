#pragma once

#include <functional>
#include <string>
#include <vector>

// What a bug report needs. None of it holds a person's name, a file's name, an address or a password.
namespace mien {

/// Notes one of Mien's own steps. The caller leaves the user's text out of it. Any thread may call it.
void logEvent(const char* subject, const std::string& text);

/// Notes a library's message, without what it quotes.
void logLibraryMessage(const char* library, const std::string& text);

/// The message without quoted text, addresses and paths, but for those of camera devices.
std::string withoutUserText(std::string message);

/// From now on, `echo` gets each line as it is logged.
void echoLog(std::function<void(const std::string&)> echo);

/// The latest 200 lines.
std::vector<std::string> recentLog();

} // namespace mien
